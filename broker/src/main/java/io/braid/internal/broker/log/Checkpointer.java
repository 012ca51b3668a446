package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.CheckpointSlice;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.offsets.GroupSaver;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Writes a log's checkpoints, which bound what a recovery has to replay.
 *
 * <p>A checkpoint is written a slice at a time, between producers' chunks. Each row is true at its own place in the
 * log, so replaying chunks and rows in order from the checkpoint's start ends in the right state. The coordinator hears
 * of it only when all of it is synced.
 */
public final class Checkpointer {
    private static final int ROWS_PER_SLICE = 2048;

    /** Keeps checkpoints from taking more than a fifth of a log, however many lanes it has. */
    private static final int MIN_SPACING_FACTOR = 4;

    /** A checkpoint comes before its interval is over once it would take only a hundredth of the log. */
    private static final int CHEAP_SPACING_FACTOR = 100;

    private static final int CHEAP_SPACING_BYTES = 1 << 20;

    /** Checkpoints also expire producers and let the coordinator forget removed lanes, so a quiet log needs some. */
    private static final long QUIET_INTERVAL_MILLIS = Limits.PRODUCER_EXPIRY.toMillis() / 2;

    private final Tenure tenure;
    private final Lanes lanes;
    private final GroupStore groupStore;
    private final VirtualLog log;
    private final LongSupplier lanesVersion;
    private final EntryChecksum checksum = new EntryChecksum();
    private long dueAtBytes;
    private long committedLanesVersion;
    private Loop.Timer quietTimer;
    private LogPosition committed = LogPosition.START;
    private Runnable onCommitted = () -> {};
    private boolean writing;

    public Checkpointer(Tenure tenure, Lanes lanes, GroupStore groupStore, VirtualLog log, LongSupplier lanesVersion) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.groupStore = groupStore;
        this.log = log;
        this.lanesVersion = lanesVersion;
        this.quietTimer = tenure.schedule(QUIET_INTERVAL_MILLIS, this::onQuietInterval);
        tenure.onEnd(() -> quietTimer.cancel());
    }

    /** {@code replayedBytes} count towards the first checkpoint, so that restarts cannot put it off for ever. */
    public void start(LogPosition replayedFrom, long replayedBytes) {
        committed = replayedFrom;
        dueAtBytes = spacingBytes(0) - replayedBytes;
        log.onProgress(() -> {
            if (log.appendedBytes() >= dueAtBytes) {
                begin();
            }
        });
    }

    public void onCommitted(Runnable listener) {
        onCommitted = listener;
    }

    /** Whether no replay needs the link. */
    public boolean hasPassed(VirtualSegment link) {
        return link.place() < committed.segmentId()
                || (link.place() == committed.segmentId()
                        && (link.isRewritten() || link.length() <= committed.position()));
    }

    /** Writes the rows of lanes whose start has moved, outside of any checkpoint. */
    public void record(Collection<Lane> changed) {
        changed.forEach(lanes.transactions()::onStartRaised);
        Iterator<Lane> remaining = changed.iterator();
        while (remaining.hasNext()) {
            List<Lane.Row> rows = new ArrayList<>();
            while (remaining.hasNext() && rows.size() < ROWS_PER_SLICE) {
                rows.add(remaining.next().toRow());
            }
            log.appendEntry(new CheckpointSlice(rows, List.of(), List.of())
                    .toEntry(tenure.core().loop().allocator(), checksum));
        }
    }

    private long spacingBytes(long sizeBytes) {
        long longest = Math.max(tenure.core().config().checkpointIntervalBytes(), (1 + MIN_SPACING_FACTOR) * sizeBytes);
        return Math.min(longest, Math.max(CHEAP_SPACING_BYTES, CHEAP_SPACING_FACTOR * sizeBytes));
    }

    private void onQuietInterval() {
        quietTimer = tenure.schedule(QUIET_INTERVAL_MILLIS, this::onQuietInterval);
        if (lanes.hasProducers() || lanesVersion.getAsLong() != committedLanesVersion) {
            begin();
        }
    }

    /** Starts a checkpoint, unless one is under way. */
    public void begin() {
        if (!writing && log.stall() == null) {
            writing = true;
            new Checkpoint().writeSlices();
        }
    }

    /** One checkpoint, from its first slice to its commit. */
    private final class Checkpoint {
        private final LogPosition start = log.chain().durableHead();
        private final long startBytes = log.appendedBytes();
        private final long version = lanesVersion.getAsLong();
        private final Iterator<Lane> remaining = lanes.snapshot().iterator();
        private final GroupSaver consumerGroups = new GroupSaver(groupStore);
        private long sizeBytes;

        void writeSlices() {
            long expiryMillis = tenure.core().loop().currentTimeMillis() - Limits.PRODUCER_EXPIRY.toMillis();
            CheckpointSlice rows = new CheckpointSlice();
            while (remaining.hasNext() && rows.rows() < ROWS_PER_SLICE) {
                lanes.save(remaining.next(), expiryMillis, rows);
            }
            ByteBufAllocator allocator = tenure.core().loop().allocator();
            rows.split(ROWS_PER_SLICE).forEach(slice -> append(slice.toEntry(allocator, checksum)));
            consumerGroups.next(ROWS_PER_SLICE).forEach(change -> append(change.toEntry(allocator, checksum)));
            log.whenDurable(Reply.of(
                    done -> {
                        if (remaining.hasNext() || consumerGroups.hasNext()) {
                            writeSlices();
                        } else {
                            LogPosition end = log.chain().durableHead();
                            log.whenSynced(() -> commit(end));
                        }
                    },
                    failure -> finish()));
        }

        private void append(ByteBuf entry) {
            sizeBytes += entry.readableBytes();
            log.appendEntry(entry);
        }

        private void commit(LogPosition end) {
            tenure.insist(new CommitCheckpoint(tenure.logId(), tenure.epoch(), start, end, version), done -> {
                committedLanesVersion = version;
                committed = start;
                finish();
                onCommitted.run();
            });
        }

        private void finish() {
            writing = false;
            dueAtBytes = startBytes + spacingBytes(sizeBytes);
        }
    }
}
