package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.BehindStartException;
import io.braid.client.DataLostException;
import io.braid.client.StreamDeletedException;
import io.braid.flink.BraidDeserializationSchema;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.consumer.BraidConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads any number of splits through one consumer. That fetches ahead by itself, so the task's thread polls it
 * directly: nothing lies between its positions and a checkpoint, and a pause holds from the very next record.
 *
 * @param <T> what the source emits
 */
public final class LaneReader<T> implements SourceReader<T, LaneSplit> {
    private static final Logger LOG = LoggerFactory.getLogger(LaneReader.class);

    /** How many records a busy reader emits before it looks after its splits. */
    private static final int RECORDS_PER_ADVANCE = 256;

    private final SourceReaderContext context;
    private final SourceSettings settings;
    private final BraidDeserializationSchema<T> schema;
    private final BraidClient client;
    private final BraidConsumer consumer;
    private final OpenSplits splits;
    private final Losses losses;
    private final @Nullable PositionCommitter committer;

    /** Restored splits of streams that the job no longer asks for, whose outputs are yet to be released. */
    private final List<LaneSplit> dropped = new ArrayList<>();

    private volatile CompletableFuture<Void> available = CompletableFuture.completedFuture(null);
    private @Nullable Emitter<T> emitter;
    private int recordsUntilAdvance;
    private boolean noMoreSplits;

    public LaneReader(SourceReaderContext context, SourceSettings settings, BraidDeserializationSchema<T> schema) {
        this.context = context;
        this.settings = settings;
        this.schema = schema;
        this.client = settings.connect();
        this.consumer = settings.newConsumer(client);
        this.splits = new OpenSplits(consumer, new SplitListener(), this::signal);
        MetricGroup metrics = context.metricGroup().addGroup("braid");
        metrics.gauge("splits", splits.all()::size);
        this.losses = new Losses(settings, metrics);
        String consumerGroup = settings.consumerGroup();
        this.committer = consumerGroup == null
                ? null
                : new PositionCommitter(
                        client.admin().withTimeout(settings.timeout()), consumer, consumerGroup, metrics);
    }

    @Override
    public void start() {
        consumer.setListener(this::signal);
        context.metricGroup().setPendingRecordsGauge(new PendingRecords(consumer, splits.all()));
        if (settings.stop() != null) {
            context.sendSourceEventToCoordinator(JobMode.of(context));
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) {
        if (emitter == null) {
            emitter = new Emitter<>(schema, splits, output, context.metricGroup());
        }
        if (recordsUntilAdvance > 0 && poll(emitter)) {
            recordsUntilAdvance--;
            return InputStatus.MORE_AVAILABLE;
        }
        // Whatever happens from here on completes the new future, and whatever has happened is found below.
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        boolean more = poll(emitter);
        recordsUntilAdvance = more ? RECORDS_PER_ADVANCE : 0;
        advance(emitter);
        if (more) {
            signal();
            return InputStatus.MORE_AVAILABLE;
        }
        return noMoreSplits && splits.all().isEmpty() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void addSplits(List<LaneSplit> added) {
        for (LaneSplit split : added) {
            if (settings.streams().includes(split.lane().stream())) {
                splits.add(split);
            } else {
                LOG.warn("The job no longer reads {}, and forgets its offset {}.", split.lane(), split.offset());
                dropped.add(split);
            }
        }
        signal();
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        signal();
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> splitsToPause, Collection<String> splitsToResume) {
        splits.setPaused(splitsToPause, true);
        splits.setPaused(splitsToResume, false);
    }

    @Override
    public List<LaneSplit> snapshotState(long checkpointId) {
        List<LaneSplit> state = splits.all().stream()
                .map(open -> open.split.from(splits.position(open)))
                .toList();
        if (committer != null) {
            committer.onSnapshot(checkpointId, state);
        }
        return state;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        if (committer != null) {
            committer.onCompleted(checkpointId);
        }
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) {
        if (committer != null) {
            committer.onAborted(checkpointId);
        }
    }

    @Override
    public void close() {
        try (client) {
            if (committer != null) {
                committer.close();
            }
        }
    }

    /** For any thread. */
    private void signal() {
        available.complete(null);
    }

    /** Returns whether there may be more. One record at a time lets Flink take checkpoints under back pressure. */
    private boolean poll(Emitter<T> handler) {
        try {
            return consumer.poll(Duration.ZERO, 1, handler) > 0;
        } catch (DataLostException gap) {
            losses.accept(gap);
        } catch (BehindStartException behind) {
            OpenSplit open = splits.in(behind.lane());
            losses.onBehindStart(open, behind);
            consumer.seek(behind.lane().at(Math.min(behind.startOffset(), open.split.stopOffset())));
        } catch (StreamDeletedException deleted) {
            splits.onDeleted(deleted.streamId());
        }
        return true;
    }

    private void advance(Emitter<T> outputs) {
        for (int i = 0; i < dropped.size(); i++) {
            outputs.release(
                    dropped.get(i).splitId(),
                    i == dropped.size() - 1 && splits.all().isEmpty());
        }
        dropped.clear();
        splits.advance();
    }

    private final class SplitListener implements OpenSplits.Listener {
        @Override
        public void onDeleted(OpenSplit split) {
            losses.onDeleted(split);
        }

        @Override
        public void onFinished(OpenSplit split) {
            boolean idle = !noMoreSplits && splits.all().isEmpty();
            requireNonNull(emitter).release(split.id, idle);
            if (committer != null) {
                committer.onFinished(split.split.from(split.offset()));
            }
            if (idle && settings.stop() != null) {
                context.sendSplitRequest();
            }
        }
    }
}
