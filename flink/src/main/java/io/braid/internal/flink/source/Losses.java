package io.braid.internal.flink.source;

import io.braid.client.BehindStartException;
import io.braid.client.BraidException;
import io.braid.client.StreamDeletedException;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.FlinkRuntimeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of a job whose records are gone, and reports what it lets pass. Owned by the task's thread. */
final class Losses {
    private static final Logger LOG = LoggerFactory.getLogger(Losses.class);

    private final SourceSettings settings;
    private final Counter skipped;
    private final Counter deletedSplits;

    Losses(SourceSettings settings, MetricGroup metrics) {
        this.settings = settings;
        this.skipped = metrics.counter("lossesSkipped");
        this.deletedSplits = metrics.counter("splitsDeleted");
    }

    /** Returns when the reader is to go on after the loss. */
    void accept(BraidException loss) {
        if (settings.failOnLoss()) {
            throw new FlinkRuntimeException(
                    loss.getMessage() + " To go on without those records, restore the job with setFailOnLoss(false),"
                            + " or 'scan.fail-on-loss' = 'false'.",
                    loss);
        }
        skipped.inc();
        LOG.warn("Going on after a loss. {}", loss.getMessage());
    }

    void onBehindStart(OpenSplit split, BehindStartException behind) {
        if (split.followsStart) {
            LOG.info("The earliest offset of {} has moved on to {}.", split.lane(), behind.startOffset());
        } else {
            accept(behind);
        }
    }

    /** Streams come and go under a pattern. That is a loss only where the split had a stop to reach. */
    void onDeleted(OpenSplit open) {
        LaneSplit split = open.split;
        deletedSplits.inc();
        if (open.offset() >= split.stopOffset()) {
            return;
        }
        if (settings.streams().pattern() == null || split.stopOffset() != LaneSplit.NO_STOP) {
            accept(new StreamDeletedException(split.lane().stream(), split.streamId()));
        } else {
            LOG.warn("The stream of {} has been deleted, and was read up to offset {}.", split.lane(), open.offset());
        }
    }
}
