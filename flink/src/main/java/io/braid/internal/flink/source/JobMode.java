package io.braid.internal.flink.source;

import org.apache.flink.api.connector.source.RichSourceReaderContext;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;

/** Tells the enumerator of a source that stops whether the job runs in batch mode, which Flink shows only to tasks. */
record JobMode(boolean batch) implements SourceEvent {
    static JobMode of(SourceReaderContext context) {
        return new JobMode(context instanceof RichSourceReaderContext rich
                && rich.getRuntimeContext() instanceof StreamingRuntimeContext runtime
                && runtime.getJobType() == JobType.BATCH);
    }
}
