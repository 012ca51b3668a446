package io.braid.internal.node.metrics;

import io.braid.client.BraidException;
import io.braid.internal.node.console.OwnClient;
import io.braid.internal.node.view.ConsumerGroupSummary;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out the lag of all consumer groups, on a thread of its own, when scrapes ask for it. For one thread. */
public final class LagSurvey implements AutoCloseable {
    static final int MAX_NAMED = 100;

    private static final Logger LOG = LoggerFactory.getLogger(LagSurvey.class);

    /** A scrape waits this long for a survey, and then reports the one before. */
    private static final int WAIT_MILLIS = 1000;

    /** A survey asks about every lane that is read, so it takes at most a tenth of the time. */
    private static final int REST_FACTOR = 9;

    record Lags(int groups, long totalLag, List<ConsumerGroupSummary> worst) {}

    private final OwnClient client;
    private final ExecutorService thread;
    private volatile @Nullable Lags latest;
    private volatile long dueNanos = System.nanoTime();
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

    public LagSurvey(String threadName, OwnClient client) {
        this.client = client;
        this.thread = Executors.newSingleThreadExecutor(new DefaultThreadFactory(threadName, true));
    }

    /** Empty until a survey has ended, and after one that failed: a zero or an old figure would hide a lag. */
    Optional<Lags> refresh() {
        if (running.isDone() && System.nanoTime() - dueNanos >= 0) {
            running = CompletableFuture.runAsync(this::survey, thread);
            running.copy()
                    .completeOnTimeout(null, WAIT_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        return Optional.ofNullable(latest);
    }

    /** So that a node which leads again does not begin with the figures of its last lead. */
    void forget() {
        latest = null;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void survey() {
        long startNanos = System.nanoTime();
        try {
            List<ConsumerGroupSummary> groups =
                    ConsumerGroupSummary.of(client.admin(), client.admin().listConsumerGroups());
            latest = new Lags(
                    groups.size(),
                    (long) groups.stream()
                            .mapToDouble(group -> (double) group.lag())
                            .sum(),
                    groups.stream()
                            .sorted(Comparator.comparingLong(ConsumerGroupSummary::lag)
                                    .reversed())
                            .limit(MAX_NAMED)
                            .toList());
            dueNanos = System.nanoTime() + REST_FACTOR * (System.nanoTime() - startNanos);
        } catch (BraidException e) {
            forget();
            LOG.debug("The consumer groups' lag is not known: {}", e.getMessage());
        }
    }
}
