package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.flink.BraidDeserializationSchema;
import java.io.IOException;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Deserializes a consumer's records into the outputs of their splits. Owned by the task's thread.
 *
 * @param <T> what the source emits
 */
final class Emitter<T> implements RecordHandler, Collector<T> {
    private final BraidDeserializationSchema<T> schema;
    private final OpenSplits splits;
    private final ReaderOutput<T> outputs;
    private final Counter records;
    private final Counter bytes;
    private final Counter errors;

    /** The split of the last record, which is mostly that of the next. */
    private @Nullable OpenSplit split;

    private @Nullable SourceOutput<T> output;
    private long timestamp;

    /** While set, a failure comes from the operators after the source, and not from the record. */
    private boolean collecting;

    Emitter(
            BraidDeserializationSchema<T> schema,
            OpenSplits splits,
            ReaderOutput<T> outputs,
            SourceReaderMetricGroup metrics) {
        this.schema = schema;
        this.splits = splits;
        this.outputs = outputs;
        this.records = metrics.getIOMetricGroup().getNumRecordsInCounter();
        this.bytes = metrics.getIOMetricGroup().getNumBytesInCounter();
        this.errors = metrics.getNumRecordsInErrorsCounter();
    }

    @Override
    public void onRecord(RecordView view) {
        StreamRecord record = view.toRecord();
        OpenSplit current = splitOf(view);
        current.followsStart = false;
        current.moveTo(view.offset() + 1);
        timestamp = view.timestamp();
        records.inc();
        bytes.inc(lengthOf(record.key()) + lengthOf(record.value()));
        try {
            schema.deserialize(record, this);
        } catch (IOException | RuntimeException e) {
            if (collecting && e instanceof RuntimeException downstream) {
                throw downstream;
            }
            errors.inc();
            throw new FlinkRuntimeException("Cannot deserialize the record at " + record.position() + ".", e);
        }
    }

    @Override
    public void collect(T element) {
        collecting = true;
        requireNonNull(output).collect(element, timestamp);
        collecting = false;
    }

    @Override
    public void close() {}

    /**
     * Flink leaves a reader's watermark where it is when the last split goes, which would hold the whole job back.
     *
     * @param idle whether this is the last split of a reader that goes on running
     */
    void release(String splitId, boolean idle) {
        SourceOutput<T> released = outputs.createOutputForSplit(splitId);
        if (idle) {
            released.markIdle();
            outputs.markIdle();
        }
        outputs.releaseOutputForSplit(splitId);
    }

    private OpenSplit splitOf(RecordView view) {
        if (split == null
                || !split.reading
                || split.lane().streamlet() != view.streamlet()
                || split.lane().lane() != view.lane()
                || !split.lane().stream().equals(view.stream())) {
            split = splits.in(new StreamLane(view.stream(), view.streamlet(), view.lane()));
            output = outputs.createOutputForSplit(split.id);
        }
        return split;
    }

    private static long lengthOf(byte @Nullable [] array) {
        return array == null ? 0 : array.length;
    }
}
