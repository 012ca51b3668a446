package io.braid.internal.cli.perf;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A load on fresh streams. It runs from {@link #start} to {@link #finish}, and {@link #measure} looks at it for a
 * while, as often as wanted: a warm-up is a measurement that is thrown away.
 */
public final class Load implements AutoCloseable {
    private static final int READ_BACK_CONSUMERS = 2;

    private final LoadTarget target;
    private final Workload workload;
    private final Lanes lanes;
    private final Meters meters = new Meters();
    private final List<SendWindow> windows = new ArrayList<>();
    private final List<ProducerLoop> producers = new ArrayList<>();
    private final List<ConsumerLoop> consumers = new ArrayList<>();
    private final List<Thread> producerThreads = new ArrayList<>();
    private final List<Thread> consumerThreads = new ArrayList<>();
    private final CompletableFuture<Throwable> crash = new CompletableFuture<>();

    public Load(LoadTarget target, Workload workload) {
        this.target = target;
        this.workload = workload;
        lanes = Lanes.fresh(workload);
    }

    /** The streams, which the caller deletes, also after a failed start. */
    public Lanes lanes() {
        return lanes;
    }

    /** Creates the streams and returns their replica count, once every producer has reached every lane. */
    public int start() throws InterruptedException {
        int replicas = target.createStreams(lanes, workload);
        startConsumers(workload.consumers());
        CountDownLatch connected = new CountDownLatch(workload.producers());
        for (int i = 0; i < workload.producers(); i++) {
            SendWindow window = new SendWindow(workload, meters);
            ProducerLoop producer = new ProducerLoop(workload, i, window);
            windows.add(window);
            producers.add(producer);
            producerThreads.add(startThread("perf-producer-" + i, () -> producer.run(target, lanes, connected)));
        }
        connected.await();
        Throwable failure = meters.firstFailure.get();
        if (failure != null) {
            throw new LoadException("The first records were not stored", failure);
        }
        return replicas;
    }

    public Measurement measure(Duration duration) throws InterruptedException {
        return measure(() -> {}, duration);
    }

    /** Looks at the load for as long as {@code work} takes on this thread. */
    public Measurement measureDuring(Runnable work) throws InterruptedException {
        return measure(work, Duration.ZERO);
    }

    private Measurement measure(Runnable work, Duration duration) throws InterruptedException {
        meters.ackLatency.reset();
        meters.endToEndLatency.reset();
        long acknowledgedBefore = meters.acknowledged.sum();
        long readBefore = meters.read.sum();
        long startNanos = System.nanoTime();
        work.run();
        watchForCrash(duration);
        return new Measurement(
                Duration.ofNanos(System.nanoTime() - startNanos),
                meters.acknowledged.sum() - acknowledgedBefore,
                meters.read.sum() - readBefore,
                Measurement.Latency.of(meters.ackLatency.getIntervalHistogram()),
                Measurement.Latency.of(meters.endToEndLatency.getIntervalHistogram()));
    }

    public long failedRecords() {
        return meters.failed.sum();
    }

    /** Stops the producers and reads everything that they wrote, with consumers of its own if the load has none. */
    public Totals finish() throws InterruptedException {
        producers.forEach(ProducerLoop::stop);
        join(producerThreads);
        long[] acknowledged = new long[lanes.count()];
        long[] failed = new long[lanes.count()];
        for (SendWindow window : windows) {
            for (int lane = 0; lane < acknowledged.length; lane++) {
                acknowledged[lane] += window.acknowledgedRecords(lane);
                failed[lane] += window.failedRecords(lane);
            }
        }
        long[] read = readBack(acknowledged);
        long missing = 0;
        long surplus = 0;
        for (int lane = 0; lane < read.length; lane++) {
            missing += Math.max(0, acknowledged[lane] - read[lane]);
            // A record that failed may have been stored all the same.
            surplus += Math.max(0, read[lane] - acknowledged[lane] - failed[lane]);
        }
        return new Totals(meters.acknowledged.sum(), meters.failed.sum(), missing, surplus, meters.firstFailure.get());
    }

    /** Ends whatever still runs, without reading anything back. */
    @Override
    public void close() {
        producers.forEach(ProducerLoop::stop);
        long[] nothing = new long[lanes.count()];
        consumers.forEach(consumer -> consumer.stopAt(nothing));
        try {
            join(producerThreads);
            join(consumerThreads);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the load and deletes its streams, also on a thread that Ctrl-C has interrupted. */
    public void discard() {
        boolean interrupted = Thread.interrupted();
        try {
            close();
            target.deleteStreams(lanes);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long[] readBack(long[] expected) throws InterruptedException {
        watchForCrash(Duration.ZERO);
        if (consumers.isEmpty()) {
            startConsumers(Math.min(READ_BACK_CONSUMERS, lanes.count()));
        }
        consumers.forEach(consumer -> consumer.stopAt(expected));
        join(consumerThreads);
        watchForCrash(Duration.ZERO);
        long[] read = new long[expected.length];
        consumers.forEach(consumer -> consumer.copyCountsTo(read));
        return read;
    }

    private void startConsumers(int count) {
        for (int i = 0; i < count; i++) {
            ConsumerLoop consumer =
                    new ConsumerLoop(workload, lanes.count() * i / count, lanes.count() * (i + 1) / count, meters);
            consumers.add(consumer);
            consumerThreads.add(startThread("perf-consumer-" + i, () -> consumer.run(target, lanes)));
        }
    }

    private Thread startThread(String name, Runnable loop) {
        Thread thread = new Thread(loop, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, cause) -> crash.complete(cause));
        thread.start();
        return thread;
    }

    private void watchForCrash(Duration duration) throws InterruptedException {
        Throwable cause;
        try {
            cause = crash.get(duration.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException noCrash) {
            return;
        } catch (ExecutionException e) {
            cause = e;
        }
        throw new LoadException("The load stopped", cause);
    }

    private static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
