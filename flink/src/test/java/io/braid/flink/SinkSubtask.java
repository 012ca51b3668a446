package io.braid.flink;

import io.braid.client.TransactionToken;
import io.braid.internal.flink.sink.Attempt;
import io.braid.internal.flink.sink.RecordWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfo;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.testutils.formats.DummyInitializationContext;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkWriterMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.runtime.operators.sink.committables.CommitRequestImpl;
import org.apache.flink.streaming.runtime.tasks.StreamTaskActionExecutor;
import org.apache.flink.streaming.runtime.tasks.mailbox.MailboxExecutorImpl;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailboxImpl;
import org.apache.flink.util.UserCodeClassLoader;

/** Calls a sink as a task does, so that a test decides when each checkpoint, commit and failure happens. */
final class SinkSubtask implements WriterInitContext, SinkWriter.Context, AutoCloseable {
    private final BraidSink<String> sink;
    private final JobID job;
    private final TaskInfo task;
    private final long restoredId;
    private final SinkWriterMetricGroup metrics =
            InternalSinkWriterMetricGroup.wrap(UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup());
    private final MailboxExecutor mailbox =
            new MailboxExecutorImpl(new TaskMailboxImpl(), 0, StreamTaskActionExecutor.IMMEDIATE);
    private final RecordWriter<String> writer;

    /** Checkpoint 0 stands for none. */
    record Snapshot(long checkpointId, List<Attempt> state, List<TransactionToken> tokens) {
        static final Snapshot NONE = new Snapshot(0, List.of(), List.of());
    }

    SinkSubtask(BraidSink<String> sink, JobID job, int index, int parallelism, Snapshot restored) throws IOException {
        this.sink = sink;
        this.job = job;
        this.task = new TaskInfoImpl("sink", 128, index, parallelism, 0);
        this.restoredId = restored.checkpointId();
        this.writer = (RecordWriter<String>) sink.restoreWriter(this, restored.state());
    }

    SinkSubtask write(String... elements) throws IOException {
        for (String element : elements) {
            writer.write(element, this);
        }
        return this;
    }

    SinkSubtask flush() throws IOException {
        writer.flush(false);
        return this;
    }

    Snapshot checkpoint(long id) throws IOException {
        flush();
        List<TransactionToken> tokens = List.copyOf(writer.prepareCommit());
        return new Snapshot(id, writer.snapshotState(id), tokens);
    }

    void commit(List<TransactionToken> tokens) throws Exception {
        Collection<Committer.CommitRequest<TransactionToken>> requests = new ArrayList<>();
        var group =
                InternalSinkCommitterMetricGroup.wrap(UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup());
        tokens.forEach(token -> requests.add(new CommitRequestImpl<>(token, group) {}));
        try (Committer<TransactionToken> committer = sink.createCommitter(null)) {
            committer.commit(requests);
        }
    }

    @Override
    public void close() {
        writer.close();
    }

    @Override
    public MailboxExecutor getMailboxExecutor() {
        return mailbox;
    }

    @Override
    public SinkWriterMetricGroup metricGroup() {
        return metrics;
    }

    @Override
    public SerializationSchema.InitializationContext asSerializationSchemaInitializationContext() {
        return new DummyInitializationContext();
    }

    @Override
    public OptionalLong getRestoredCheckpointId() {
        return restoredId == 0 ? OptionalLong.empty() : OptionalLong.of(restoredId);
    }

    @Override
    public JobInfo getJobInfo() {
        return new JobInfoImpl(job, "job");
    }

    @Override
    public TaskInfo getTaskInfo() {
        return task;
    }

    @Override
    public long currentWatermark() {
        return Long.MIN_VALUE;
    }

    @Override
    public Long timestamp() {
        return null;
    }

    @Override
    public boolean isObjectReuseEnabled() {
        return false;
    }

    @Override
    public UserCodeClassLoader getUserCodeClassLoader() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ProcessingTimeService getProcessingTimeService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public <I> TypeSerializer<I> createInputSerializer() {
        throw new UnsupportedOperationException();
    }
}
