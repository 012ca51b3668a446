package io.braid.internal.node.sim;

import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.internal.client.BraidClient;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** The production producer, sending bursts of records to random streams. */
final class SimProducer {
    private final Simulator simulator;
    private final History history;
    private final int id;
    private final List<String> streams;
    private final Producer producer;

    /** An impatient producer gives up on records during faults, which must not harm those after them. */
    private final boolean impatient;

    private int sent;
    private int settled;
    private boolean stopped;
    private Throwable fault;

    SimProducer(Simulator simulator, History history, int id, BraidClient client, List<String> streams) {
        Random random = simulator.random();
        this.simulator = simulator;
        this.history = history;
        this.id = id;
        this.streams = streams;
        this.impatient = random.nextInt(4) == 0;
        this.producer = client.producer()
                .chunkBytes(128 << random.nextInt(6))
                .linger(Duration.ofMillis(random.nextInt(5)))
                .compression(random.nextInt(8) == 0 ? Compression.ZSTD : Compression.NONE)
                .deliveryTimeout(impatient ? Duration.ofMillis(random.nextInt(100, 2000)) : Duration.ofMinutes(10))
                .build();
        sendBurst();
    }

    void stop() {
        stopped = true;
    }

    boolean isSettled() {
        return settled == sent;
    }

    /** A future swallows what its callback throws, so that is raised from here. */
    private void sendBurst() {
        if (fault != null) {
            throw new AssertionError("Producer " + id + ": " + fault.getMessage(), fault);
        }
        Random random = simulator.random();
        for (int i = stopped ? 0 : random.nextInt(1 << random.nextInt(6)); i > 0; i--) {
            send(streams.get(random.nextInt(streams.size())), random);
        }
        simulator.after(random.nextInt(100_000_000), this::sendBurst);
    }

    private void send(String stream, Random random) {
        History.Sent record = new History.Sent(id, sent);
        history.onSending(record);
        OutgoingRecord outgoing = OutgoingRecord.of(record.value());
        producer.trySend(
                        stream,
                        random.nextBoolean() ? outgoing : outgoing.withKey(new byte[] {(byte) random.nextInt()}))
                .ifPresent(future -> {
                    sent++;
                    future.handle((position, failure) -> {
                                if (failure == null) {
                                    history.observe(record, position);
                                } else if (!(impatient || history.isLossAllowed() || history.mayHaveEnded(stream))
                                        || !(failure instanceof SendException refusal)) {
                                    throw new AssertionError("Failed to send " + record + ": " + failure, failure);
                                } else if (!refusal.mayHaveBeenStored()) {
                                    history.refused(record);
                                }
                                return settled++;
                            })
                            .whenComplete((count, thrown) -> fault = fault == null ? thrown : fault);
                });
    }
}
