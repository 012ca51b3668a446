package io.braid.internal.client.producer;

import io.braid.client.ConsumerGroupMember;
import io.braid.client.Position;
import io.braid.client.TransactionToken;
import io.braid.client.TransactionalProducer;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.client.cluster.Tokens;
import io.braid.internal.client.member.BraidMember;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The transactional producer, with a form of each call that does not wait. */
public final class BraidTransactionalProducer extends BraidProducer implements TransactionalProducer {
    private final Cluster cluster;
    private final IoThread io;
    private final Duration timeout;
    private final Transactions transactions;

    private BraidTransactionalProducer(
            Cluster cluster, OpenParts parts, ProducerSettings settings, SendGate gate, long producerId) {
        super(cluster, parts, new Dispatcher(cluster, settings, gate));
        this.cluster = cluster;
        this.io = cluster.io();
        this.timeout = settings.deliveryTimeout();
        this.transactions = new Transactions(cluster, dispatcher(), gate, producerId, timeout);
    }

    /** Runs on the loop. Producer ids rise, which lets the coordinator tell the newer of two claims. */
    static CompletableFuture<BraidTransactionalProducer> start(
            Cluster cluster,
            OpenParts parts,
            ProducerSettings settings,
            String transactionalId,
            Duration transactionTimeout) {
        return cluster.ask(new NewProducer(), settings.deliveryTimeout())
                .thenCompose(fresh -> cluster.ask(
                                new ClaimTransactionalId(
                                        transactionalId, fresh.producerId(), transactionTimeout.toMillis()),
                                settings.deliveryTimeout())
                        .thenApply(claimed -> {
                            BraidTransactionalProducer producer = new BraidTransactionalProducer(
                                    cluster, parts, settings, new SendGate(), fresh.producerId());
                            parts.add(producer);
                            return producer;
                        }));
    }

    @Override
    public void begin() {
        transactions.begin();
    }

    @Override
    public void includePositions(ConsumerGroupMember member) {
        io.block(() -> includePositionsAsync(member));
    }

    public CompletableFuture<Void> includePositionsAsync(ConsumerGroupMember member) {
        transactions.requireActive();
        return include(BraidMember.of(cluster, member).takePositions());
    }

    @Override
    public void includePositions(String consumerGroup, Collection<Position> positions) {
        StoredOffsets offsets = new StoredOffsets(cluster, consumerGroup, timeout);
        List<Position> checked = Arguments.positions(positions);
        transactions.requireActive();
        io.block(() -> include(transaction -> offsets.set(checked, transaction)));
    }

    private CompletableFuture<Void> include(Function<TransactionId, CompletableFuture<?>> write) {
        return io.submit(() -> transactions.include(write));
    }

    @Override
    public void commit() {
        transactions.awaitEnd(this::commitAsync);
    }

    public CompletableFuture<Long> commitAsync() {
        transactions.requireActive();
        return io.submit(() -> transactions.finish(EndTransaction.Action.COMMIT, ""));
    }

    @Override
    public TransactionToken prepare(String note) {
        return transactions.awaitEnd(() -> prepareAsync(note));
    }

    public CompletableFuture<TransactionToken> prepareAsync(String note) {
        Arguments.faultless(EndTransaction.noteFault(note));
        transactions.requireActive();
        return io.submit(() -> transactions
                .finish(EndTransaction.Action.PREPARE, note)
                .thenApply(serial -> Tokens.of(cluster, serial)));
    }

    @Override
    public void abort() {
        transactions.awaitEnd(this::abortAsync);
    }

    public CompletableFuture<Void> abortAsync() {
        return io.submit(transactions::abort);
    }

    @Override
    CompletableFuture<Void> end(long timeoutNanos) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Loop.Timer deadline = io.loop().schedule(Math.min(timeoutNanos, timeout.toNanos()), () -> ended.complete(null));
        transactions.close().thenRun(() -> ended.complete(null));
        return ended.thenRun(() -> {
            deadline.cancel();
            dispatcher().abort();
        });
    }
}
