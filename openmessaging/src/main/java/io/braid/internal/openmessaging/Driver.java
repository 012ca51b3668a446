package io.braid.internal.openmessaging;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One worker's part of one workload: its clients, and all that it has created. It is thread-safe. */
public final class Driver implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Driver.class.getName());
    private static final int STREAMS_PER_CALL = 10_000;
    private static final int LANES_PER_CALL = 100_000;

    /** The framework holds its consumers in their callbacks for as long as a backlog takes to build. */
    private static final Duration MAX_POLL_INTERVAL = Duration.ofDays(1);

    private final DriverSettings settings;
    private final List<Braid> clients = new ArrayList<>();
    private final IdentityHashMap<Braid, Producer> sharedProducers = new IdentityHashMap<>();
    private final List<Producer> producers = new ArrayList<>();
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final List<List<String>> createdBatches = new ArrayList<>();
    private final Set<String> consumerGroups = new LinkedHashSet<>();
    private int publishers;
    private boolean closed;

    private Driver(DriverSettings settings) {
        this.settings = settings;
    }

    public static Driver connect(DriverSettings settings) {
        Driver driver = new Driver(settings);
        try {
            while (driver.clients.size() < settings.clients()) {
                driver.clients.add(Braid.connect(settings.servers(), settings.security()));
            }
            return driver;
        } catch (RuntimeException e) {
            driver.close();
            throw e;
        }
    }

    public synchronized void createStreams(List<String> names, int streamlets) {
        StreamConfig config = settings.stream().withStreamlets(streamlets);
        int batchSize = Math.max(1, Math.min(STREAMS_PER_CALL, LANES_PER_CALL / (streamlets * config.activeGroups())));
        for (int from = 0; from < names.size(); from += batchSize) {
            List<String> batch = List.copyOf(names.subList(from, Math.min(from + batchSize, names.size())));
            admin().createStreams(batch, config);
            createdBatches.add(batch);
        }
    }

    public synchronized Publisher publisher(String stream) {
        Braid client = client(publishers++);
        Producer producer = settings.shareProducers()
                ? sharedProducers.computeIfAbsent(client, this::newProducer)
                : newProducer(client);
        return new Publisher(producer, stream);
    }

    /** Subscribers of one subscription share the stream's lanes, whichever workers they are on. */
    public synchronized Subscriber subscribe(String stream, String subscription, Subscriber.Receiver receiver) {
        ConsumerGroupMember member = client(subscribers.size())
                .consumer()
                .streams(stream)
                .from(Start.earliest())
                .bufferBytes(settings.consumerBufferBytes())
                .consumerGroup(subscription)
                .autoCommit(settings.commitInterval())
                .maxPollInterval(MAX_POLL_INTERVAL)
                .build();
        consumerGroups.add(subscription);
        Subscriber subscriber = Subscriber.start(member, subscription, receiver);
        subscribers.add(subscriber);
        return subscriber;
    }

    /** Failures are only logged, because the framework drops a run's result when its driver fails to close. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        producers.forEach(producer -> attempt("store every record", producer::close));
        subscribers.forEach(Subscriber::close);
        if (settings.cleanUp()) {
            attempt("delete its consumer groups", () -> consumerGroups.forEach(this::deleteConsumerGroup));
            createdBatches.forEach(batch -> attempt("delete its streams", () -> admin().deleteStreams(batch)));
        }
        clients.forEach(client -> attempt("close a client", client::close));
    }

    private Producer newProducer(Braid client) {
        Producer producer = client.producer()
                .compression(settings.compression())
                .chunkBytes(settings.chunkBytes())
                .linger(settings.linger())
                .bufferBytes(settings.producerBufferBytes())
                .build();
        producers.add(producer);
        return producer;
    }

    private void deleteConsumerGroup(String name) {
        try {
            admin().deleteConsumerGroup(name);
        } catch (BraidException e) {
            // Of the workers that share a consumer group, the last to leave deletes it.
            if (e.reason() != BraidException.Reason.CONSUMER_GROUP_IN_USE
                    && e.reason() != BraidException.Reason.UNKNOWN_CONSUMER_GROUP) {
                throw e;
            }
        }
    }

    private Braid client(int turn) {
        return clients.get(turn % clients.size());
    }

    private Admin admin() {
        return clients.get(0).admin();
    }

    private static void attempt(String goal, Runnable step) {
        try {
            step.run();
        } catch (BraidException e) {
            LOG.log(Level.WARNING, "The driver could not " + goal + ".", e);
        }
    }
}
