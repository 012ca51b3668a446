package io.braid.internal.bench.history;

import io.braid.client.Braid;
import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.client.StreamLane;
import io.braid.internal.bench.cluster.BraidCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Producers at a fixed rate and consumers of every lane, each with a client and a thread of its own. They tell the
 * {@link History} all that they see. Whatever one of them throws, a report of lost data included, is a violation.
 */
public final class Traffic implements AutoCloseable {
    private static final int PRODUCERS = 3;
    private static final int STREAMS_PER_DURABILITY = 3;
    private static final int STREAMLETS = 4;
    private static final int REPLICAS = 3;

    /** Records sent to one lane in a row. They share a chunk, which saves the machine's CPU for the faults. */
    private static final int BURST_RECORDS = 16;

    private final Clients clients;
    private final Values values;
    private final History history;
    private final List<StreamLane> lanes = new ArrayList<>();
    private final List<History.Reading> readings = new ArrayList<>();
    private final List<Thread> producerThreads = new ArrayList<>();
    private @Nullable Thread finalRead;
    private volatile boolean producing = true;
    private volatile boolean closed;

    /** Creates the streams. */
    public Traffic(BraidCluster cluster, int typicalValueBytes) {
        try (Braid braid = BraidClients.connect(cluster.addresses())) {
            for (Durability durability : Durability.values()) {
                List<String> names = IntStream.range(0, STREAMS_PER_DURABILITY)
                        .mapToObj(i -> durability.name().toLowerCase(Locale.ROOT) + "-" + i)
                        .toList();
                StreamConfig config = StreamConfig.defaults()
                        .withStreamlets(STREAMLETS)
                        .withReplicas(Math.min(REPLICAS, cluster.nodes().size()))
                        .withDurability(durability);
                braid.admin().createStreams(names, config).forEach(stream -> lanes.addAll(stream.lanes()));
            }
        }
        clients = cluster.hasKafkaClients()
                ? new KafkaClients(cluster.kafkaAddresses(), lanes)
                : new BraidClients(cluster.addresses(), lanes);
        values = new Values(typicalValueBytes);
        history = new History(PRODUCERS, lanes.size(), values);
    }

    public History history() {
        return history;
    }

    public void startProducers(int recordsPerSecond) {
        for (int i = 0; i < PRODUCERS; i++) {
            int number = i;
            Clients.Writer producer = clients.newWriter();
            producerThreads.add(start("Producer " + i, () -> produce(number, producer, recordsPerSecond)));
        }
    }

    /** Returns when no more will be sent. What has been sent is still delivered. */
    public void stopProducers() throws InterruptedException {
        producing = false;
        for (Thread thread : producerThreads) {
            thread.join();
        }
    }

    /** Reads every lane from its start, and goes on following it. */
    public void startConsumer(String name) {
        startConsumer(name, false);
    }

    /**
     * Reads every lane from its start to its end, where a record that is still missing is lost. Call it once the
     * producers have stopped and all is acknowledged.
     */
    public void startFinalRead() {
        startConsumer("The final read", true);
    }

    private void startConsumer(String name, boolean ends) {
        History.Reading reading = history.new Reading(name);
        readings.add(reading);
        Thread thread = start(name, () -> {
            try (Clients.Reader reader = clients.newReader(name, !ends)) {
                while (!closed) {
                    if (reader.isAtEnd()) {
                        reading.end();
                        return;
                    }
                    reader.poll(reading);
                }
            }
        });
        if (ends) {
            finalRead = thread;
        }
    }

    /** Empty once every record before the mark has been acknowledged, and read by every consumer. */
    public List<String> outstanding(History.Mark mark) {
        List<String> sentences = new ArrayList<>(history.unacknowledged(mark));
        readings.forEach(reading -> sentences.addAll(reading.unread(mark)));
        if (finalRead != null && finalRead.isAlive()) {
            sentences.add("The final read has not come to the end.");
        }
        return sentences;
    }

    @Override
    public void close() {
        producing = false;
        closed = true;
        clients.close();
    }

    private void produce(int number, Clients.Writer producer, int recordsPerSecond) {
        SplittableRandom random = new SplittableRandom(number);
        long burstNanos = TimeUnit.SECONDS.toNanos(PRODUCERS * BURST_RECORDS) / recordsPerSecond;
        long dueNanos = System.nanoTime();
        while (producing) {
            long earlyNanos = dueNanos - System.nanoTime();
            if (earlyNanos > 0) {
                LockSupport.parkNanos(Math.min(earlyNanos, Clients.POLL.toNanos()));
                continue;
            }
            dueNanos += burstNanos;
            int lane = random.nextInt(lanes.size());
            for (int i = 0; i < BURST_RECORDS; i++) {
                send(producer, history.next(number, lane));
            }
        }
    }

    private void send(Clients.Writer producer, Values.Id id) {
        producer.send(
                id.lane(),
                values.of(id),
                (lane, offset) -> history.acknowledged(id, lane, offset),
                failure -> failed("Sending " + id, failure));
    }

    private Thread start(String name, Runnable loop) {
        Thread thread = new Thread(loop, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, failure) -> failed(name, failure));
        thread.start();
        return thread;
    }

    private void failed(String what, Throwable failure) {
        if (!closed) {
            history.violation(what + " failed: " + failure);
        }
    }
}
