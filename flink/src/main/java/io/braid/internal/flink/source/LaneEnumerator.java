package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.api.connector.source.SupportsHandleExecutionAttemptSourceEvent;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs discoveries, and deals their splits out to the readers in turn. Owned by the source coordinator's thread. */
public final class LaneEnumerator
        implements SplitEnumerator<LaneSplit, EnumeratorState>, SupportsHandleExecutionAttemptSourceEvent {
    private static final Logger LOG = LoggerFactory.getLogger(LaneEnumerator.class);

    /** With the longest names, this stays well within the 10 MiB of one of Flink's messages. */
    private static final int SPLITS_PER_MESSAGE = 10_000;

    private final SplitEnumeratorContext<LaneSplit> context;
    private final SourceSettings settings;
    private final List<LaneSplit> restored;

    /** By subtask. */
    private final Map<Integer, List<LaneSplit>> unassigned = new TreeMap<>();

    private final Set<Integer> toldOfEnd = new HashSet<>();
    private final AtomicLong unassignedCount = new AtomicLong();
    private Discovered discovered;
    private @Nullable DiscoveryWorker worker;
    private int nextSubtask;

    /** Whether this run has had an answer, without which it does not know that the cluster is the state's. */
    private boolean answered;

    private boolean closed;

    public LaneEnumerator(SplitEnumeratorContext<LaneSplit> context, SourceSettings settings, EnumeratorState state) {
        this.context = context;
        this.settings = settings;
        this.discovered = state.discovered().within(settings.streams());
        this.restored = new ArrayList<>(state.unassigned());
    }

    @Override
    public void start() {
        context.metricGroup().setUnassignedSplitsGauge(unassignedCount::get);
        nextSubtask = discovered.streams().values().stream()
                .mapToInt(Discovered.Known::lanes)
                .sum();
        if (settings.stop() == null) {
            begin(false);
        }
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (worker == null && event instanceof JobMode mode) {
            begin(mode.batch() && settings.splitByGroup());
        }
    }

    @Override
    public void handleSourceEvent(int subtask, int attempt, SourceEvent event) {
        handleSourceEvent(subtask, event);
    }

    /** A reader has met the seal of its last stream, which may have been the last of all. */
    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        if (worker != null && !discovered.complete()) {
            context.callAsync(worker, this::onRound);
        }
    }

    @Override
    public void addReader(int subtask) {
        toldOfEnd.remove(subtask);
        assign();
    }

    @Override
    public void addSplitsBack(List<LaneSplit> splits, int subtask) {
        unassigned.computeIfAbsent(subtask, key -> new ArrayList<>()).addAll(splits);
        assign();
    }

    @Override
    public EnumeratorState snapshotState(long checkpointId) {
        List<LaneSplit> splits = new ArrayList<>(restored);
        unassigned.values().forEach(splits::addAll);
        return new EnumeratorState(discovered, splits);
    }

    @Override
    public void close() {
        closed = true;
        if (worker != null) {
            worker.close();
        }
    }

    private void begin(boolean byGroup) {
        worker = new DiscoveryWorker(settings, discovered, byGroup);
        long intervalMillis = settings.discoveryInterval().toMillis();
        if (settings.follows() && intervalMillis > 0) {
            context.callAsync(worker, this::onRound, 0, intervalMillis);
        } else {
            context.callAsync(worker, this::onRound);
        }
    }

    private void onRound(Discovery.@Nullable Round round, @Nullable Throwable failure) {
        if (closed) {
            return;
        }
        if (round == null) {
            onFailure(requireNonNull(failure));
            return;
        }
        answered = true;
        discovered = round.discovered();
        if (!round.splits().isEmpty()) {
            LOG.info(
                    "Found {} new splits; the source has {} streams.",
                    round.splits().size(),
                    discovered.streams().size());
        }
        deal(restored);
        restored.clear();
        deal(round.splits());
        assign();
    }

    private void onFailure(Throwable failure) {
        boolean retried = answered && !settings.discoveryInterval().isZero();
        if (retried && failure instanceof BraidException e && e.reason() == BraidException.Reason.UNAVAILABLE) {
            LOG.warn("Could not look for new streams, and will try again. {}", failure.getMessage());
        } else {
            throw new FlinkRuntimeException("The Braid source cannot find its lanes. " + failure.getMessage(), failure);
        }
    }

    private void deal(List<LaneSplit> splits) {
        for (LaneSplit split : splits) {
            int subtask = Math.floorMod(nextSubtask++, context.currentParallelism());
            unassigned.computeIfAbsent(subtask, key -> new ArrayList<>()).add(split);
        }
    }

    private void assign() {
        for (int subtask : context.registeredReaders().keySet()) {
            List<LaneSplit> splits = unassigned.remove(subtask);
            for (int from = 0; splits != null && from < splits.size(); from += SPLITS_PER_MESSAGE) {
                List<LaneSplit> some = splits.subList(from, Math.min(splits.size(), from + SPLITS_PER_MESSAGE));
                context.assignSplits(new SplitsAssignment<>(Map.of(subtask, some)));
            }
            if (answered && discovered.complete() && toldOfEnd.add(subtask)) {
                context.signalNoMoreSplits(subtask);
            }
        }
        unassignedCount.set(unassigned.values().stream().mapToLong(List::size).sum());
    }
}
