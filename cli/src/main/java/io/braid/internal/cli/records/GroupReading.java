package io.braid.internal.cli.records;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupInfo;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.RecordSource;
import io.braid.client.StreamLane;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Output;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Consumes as a member of a consumer group. The output is flushed after each poll, and commits are made only between
 * polls, so they cover exactly what has been printed.
 */
final class GroupReading implements AutoCloseable {
    private static final Duration WAIT = Duration.ofMillis(100);
    private static final long CHECK_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long a signal waits for the last commit. The output may be blocked for good. */
    private static final int EXIT_SECONDS = 5;

    private final Braid braid;
    private final Selection selection;
    private final Output out;
    private final ConsumerGroupMember member;
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();
    private final ExitHook onSignal;

    /** The ends that the consumer group has yet to reach, or null when it is to read on. */
    private @Nullable Map<StreamLane, Long> ends;

    private boolean allPrinted = true;

    GroupReading(Braid braid, Selection selection, boolean toEnd, Output out) {
        this.braid = braid;
        this.selection = selection;
        this.out = out;
        this.member = selection.join(braid);
        this.ends = toEnd ? findEnds() : null;
        this.onSignal = new ExitHook(() ->
                left.completeOnTimeout(false, EXIT_SECONDS, TimeUnit.SECONDS).join());
    }

    /** {@code poll} prints what one poll returns, and says how many records that was. */
    void run(ToIntBiFunction<RecordSource, Duration> poll, BooleanSupplier wantsMore) {
        long checkedNanos = System.nanoTime();
        while (wantsMore.getAsBoolean() && !ExitHook.isExiting()) {
            boolean idle = pollAndFlush(poll) == 0;
            if (idle) {
                out.checkOpen();
            }
            if ((idle && ends != null) || System.nanoTime() - checkedNanos > CHECK_INTERVAL_NANOS) {
                if (isAtEnd()) {
                    return;
                }
                checkedNanos = System.nanoTime();
            }
        }
    }

    /** After a failed write the member is left to its client, which leaves without a commit. */
    @Override
    public void close() {
        try {
            if (allPrinted) {
                member.close();
            }
        } finally {
            left.complete(true);
            onSignal.close();
        }
    }

    private int pollAndFlush(ToIntBiFunction<RecordSource, Duration> poll) {
        try {
            int records = poll.applyAsInt(member, WAIT);
            out.flush();
            return records;
        } catch (RuntimeException e) {
            // The member fails only in a poll that has handed out nothing.
            allPrinted = e instanceof BraidException;
            throw e;
        }
    }

    private boolean isAtEnd() {
        try {
            if (ends == null
                    && selection.stream != null
                    && braid.admin().describeStream(selection.stream).isSealed()) {
                ends = findEnds();
            }
            return ends != null && passEnds(ends);
        } catch (BraidException e) {
            // The next poll joins again, or waits for the cluster.
            if (e.reason() == Reason.FENCED
                    || e.reason() == Reason.UNKNOWN_CONSUMER_GROUP
                    || e.reason() == Reason.UNAVAILABLE) {
                return false;
            }
            throw e;
        }
    }

    /** Removes the ends that the consumer group has reached, and those of deleted streams. Returns whether all were. */
    private boolean passEnds(Map<StreamLane, Long> open) {
        member.commit();
        Set<String> described = new HashSet<>();
        for (ConsumerGroupInfo.Lane lane : braid.admin()
                .describeConsumerGroup(requireNonNull(selection.consumerGroup))
                .lanes()) {
            described.add(lane.lane().stream());
            if (lane.lag() == 0 || lane.committedOffset().orElse(0) >= open.getOrDefault(lane.lane(), 0L)) {
                open.remove(lane.lane());
            }
        }
        Set<String> missing = open.keySet().stream()
                .map(StreamLane::stream)
                .filter(name -> !described.contains(name))
                .collect(Collectors.toSet());
        missing.removeAll(braid.admin().usage(missing).keySet());
        open.keySet().removeIf(lane -> missing.contains(lane.stream()));
        return open.isEmpty();
    }

    private Map<StreamLane, Long> findEnds() {
        Map<StreamLane, Long> found = new HashMap<>();
        selection.ends(braid).forEach(end -> found.put(end.streamLane(), end.offset()));
        return found;
    }
}
