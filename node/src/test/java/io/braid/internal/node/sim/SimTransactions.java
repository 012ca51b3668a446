package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.client.StreamRecord;
import io.braid.client.TransactionToken;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Transactions under a run's faults, on streams of their own, with a reader of committed records at the tail. */
final class SimTransactions {
    static final List<String> STREAMS = List.of("t0", "t1");

    final Simulator simulator;
    final Ledger ledger = new Ledger();
    boolean stopped;

    /** The producers and prepared transactions that have more to do. */
    int busy;

    private final SimCluster cluster;
    private final boolean lossAllowed;
    private final BraidClient client;
    private final Reader tail;

    /** {@link #STREAMS} must exist. */
    SimTransactions(SimCluster cluster, boolean lossAllowed, Supplier<BraidClient> connect) {
        this.cluster = cluster;
        this.simulator = cluster.simulator;
        this.lossAllowed = lossAllowed;
        this.client = connect.get();
        this.tail = new Reader();
        for (int i = simulator.random().nextInt(2); i >= 0; i--) {
            new SimTransactor(this, connect.get(), "job-" + i);
        }
    }

    void stop() {
        stopped = true;
    }

    /** Once it has stopped, waits until every transaction is decided. The cluster must be healthy. */
    void settle() {
        simulator.runUntilPolled("every transaction is decided", () -> busy == 0);
        assertThat(cluster.await("a list", client.admin().transactions().list("")))
                .isEmpty();
        tail.finish();
    }

    /** Reads everything once more. */
    void audit() {
        new Reader().finish();
    }

    /** Whoever has the token decides, twice, and is not always of one mind. */
    void decideLater(Ledger.Entry entry, TransactionToken token) {
        boolean commit = simulator.random().nextInt(4) > 0;
        for (boolean wish : List.of(commit, commit ^ simulator.random().nextInt(5) == 0)) {
            busy++;
            simulator.after(
                    simulator
                            .random()
                            .nextLong(50_000_000L << simulator.random().nextInt(7)),
                    () -> {
                        entry.mayCommit |= wish;
                        then(
                                client.admin()
                                        .withTimeout(Duration.ofMinutes(10))
                                        .transactions()
                                        .decide(token, wish),
                                done -> onDecided(entry, wish),
                                failure -> {
                                    assertThat(failure.reason())
                                            .isEqualTo(
                                                    wish ? Reason.TRANSACTION_ABORTED : Reason.TRANSACTION_COMMITTED);
                                    onDecided(entry, !wish);
                                });
                    });
        }
    }

    void later(Runnable action) {
        simulator.after(
                simulator.random().nextLong(10_000_000L << simulator.random().nextInt(6)), action);
    }

    /** A future swallows what its callback throws, so that runs as an event of its own. */
    <T> void then(CompletableFuture<T> future, Consumer<T> onValue, Consumer<BraidException> onFailure) {
        future.whenComplete((value, thrown) -> simulator.after(0, () -> {
            if (thrown == null) {
                onValue.accept(value);
            } else {
                onFailure.accept(Errors.copyOf(thrown));
            }
        }));
    }

    private void onDecided(Ledger.Entry entry, boolean committed) {
        entry.onDecided(committed);
        busy--;
    }

    private final class Reader {
        private final Set<Long> read = new HashSet<>();
        private final BraidConsumer consumer = cluster.await(
                "a consumer",
                client.consumer()
                        .streams(STREAMS)
                        .timeout(Duration.ofMinutes(10))
                        .buildAsync());
        private boolean closed;

        Reader() {
            poll();
        }

        /** It goes to the lanes' true ends, so a transaction that stays open anywhere holds it up for good. */
        void finish() {
            List<Position> ends = cluster.await("the ends", client.admin().usageAsync(STREAMS)).values().stream()
                    .flatMap(usage -> usage.endPositions().stream())
                    .toList();
            simulator.runUntilPolled(
                    "a reader passes every transaction",
                    () -> ends.stream().allMatch(end -> consumer.position(end.streamLane()) >= end.offset()));
            closed = true;
            consumer.close();
            if (!lossAllowed) {
                ledger.requireWhole(read);
            }
        }

        private void poll() {
            if (closed) {
                return;
            }
            try {
                for (StreamRecord record : consumer.poll(Duration.ZERO)) {
                    assertThat(read.add(ledger.onRead(record.value())) || lossAllowed)
                            .as("%s is new", record)
                            .isTrue();
                }
            } catch (BraidException e) {
                if (e.reason() == Reason.DAMAGED && lossAllowed) {
                    consumer.positions().forEach(consumer::seek);
                } else if (e.reason() != Reason.DATA_LOST) {
                    throw e;
                }
            }
            simulator.after(simulator.random().nextInt(100_000_000), this::poll);
        }
    }
}
