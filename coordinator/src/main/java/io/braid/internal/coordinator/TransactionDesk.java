package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.ListKafkaProducers;
import io.braid.internal.protocol.message.ListTransactions;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.WatchDecisions;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A leader's answers about transactions, and its watch on their time-outs. */
final class TransactionDesk {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionDesk.class);
    private static final int PAGE_TRANSACTIONS = 4096;
    private static final long IDLE_CHECK_NANOS = TimeUnit.HOURS.toNanos(1);

    private final Loop loop;
    private final ClusterState state;
    private final Proposals proposals;
    private final DecisionWatches watches;
    private final Hearings hearings;
    private final AtomicLong oldestMillis;
    private long idleCheckNanos;
    private boolean expiring;

    TransactionDesk(Loop loop, ClusterState state, Proposals proposals, AtomicLong oldestMillis) {
        this.oldestMillis = oldestMillis;
        this.loop = loop;
        this.state = state;
        this.proposals = proposals;
        this.watches = new DecisionWatches(loop, state);
        this.hearings = new Hearings(loop, state);
        this.idleCheckNanos = loop.nanoTime();
    }

    /** Returns false when the request is not about transactions. */
    boolean answer(Request<?> request, Reply<?> reply) {
        long nowMillis = loop.currentTimeMillis();
        if (request instanceof ClaimTransactionalId claim) {
            requireSound(claim.transactionalId(), claim.timeoutMillis());
            proposals.write(new Command.Claim(claim, nowMillis), reply);
        } else if (request instanceof EndTransaction end) {
            require(EndTransaction.noteFault(end.note()));
            proposals.write(new Command.End(end, nowMillis), reply);
        } else if (request instanceof EnlistLog enlist) {
            require(enlist.transactions().size() <= EnlistLog.MAX_TRANSACTIONS, "Too many transactions are named.");
            proposals.write(new Command.Enlist(enlist, nowMillis), reply);
        } else if (request instanceof DecidePrepared decide) {
            proposals.write(new Command.Decide(decide), reply);
        } else if (request instanceof ConfirmDecisions confirm) {
            proposals.write(new Command.Confirm(confirm), reply);
        } else if (request instanceof AbortTransactions abort) {
            require(ClaimTransactionalId.idFault(abort.prefix()));
            proposals.write(new Command.AbortAll(abort), reply);
        } else if (request instanceof ListTransactions list) {
            proposals.read(() -> list(list), reply.to(list));
        } else if (request instanceof WatchDecisions watch) {
            watches.watch(watch, reply.to(watch));
            hearings.onHeard(watch.logId(), watch.version());
        } else {
            return answerKafka(request, reply, nowMillis);
        }
        return true;
    }

    private boolean answerKafka(Request<?> request, Reply<?> reply, long nowMillis) {
        if (request instanceof InitKafkaProducer init) {
            requireSound(init.producer().transactionalId(), init.timeoutMillis());
            proposals.write(new Command.InitKafka(init, nowMillis), hearings.after(init.producer(), reply.to(init)));
        } else if (request instanceof EndKafkaTransaction end) {
            proposals.write(new Command.EndKafka(end, nowMillis), hearings.after(end.producer(), reply.to(end)));
        } else if (request instanceof JoinKafkaTransaction join && join.add()) {
            proposals.write(new Command.JoinKafka(join, nowMillis), reply);
        } else if (request instanceof JoinKafkaTransaction join) {
            proposals.read(() -> state.kafkaTransactions.verify(join), reply.to(join));
        } else if (request instanceof ListKafkaProducers list) {
            proposals.read(() -> KafkaProducerListing.of(state, list), reply.to(list));
        } else {
            return false;
        }
        return true;
    }

    void onApplied() {
        watches.wakeChanged();
        hearings.review();
    }

    void resign(Failure notLeader) {
        oldestMillis.set(0);
        watches.failAll(notLeader);
        hearings.failAll();
    }

    void tick() {
        oldestMillis.set(describe().oldest().stream()
                .mapToLong(ListTransactions.Listed::ageMillis)
                .sum());
        if (!expiring) {
            expire();
        }
    }

    private void expire() {
        long nowMillis = loop.currentTimeMillis();
        Stream<Transactor> candidates = state.transactions.undecided().values().stream()
                .filter(transaction -> transaction.serial == 0)
                .map(open -> requireNonNull(state.transactors.find(open.id.producerId())));
        if (loop.nanoTime() - idleCheckNanos >= 0) {
            idleCheckNanos = loop.nanoTime() + IDLE_CHECK_NANOS;
            candidates = state.transactors.all().stream();
        }
        List<Transactor> due = candidates
                .filter(producer -> TransactionChanges.isDue(producer, nowMillis))
                .toList();
        if (!due.isEmpty()) {
            due.stream()
                    .filter(producer -> producer.open != null)
                    .findFirst()
                    .ifPresent(
                            first -> LOG.info("A transaction of '{}' has timed out.", first.claim.transactionalId()));
            long[] producerIds = due.stream()
                    .mapToLong(producer -> producer.claim.producerId())
                    .toArray();
            expiring = true;
            proposals.write(
                    new Command.Expire(producerIds, nowMillis),
                    Reply.of(done -> expiring = false, failure -> expiring = false));
        }
    }

    DescribeCluster.Transactions describe() {
        Collection<Transaction> undecided = state.transactions.undecided().values();
        long nowMillis = loop.currentTimeMillis();
        return undecided.stream()
                .min(Comparator.comparingLong(transaction -> transaction.beganMillis))
                .map(oldest -> new DescribeCluster.Transactions(undecided.size(), List.of(listed(oldest, nowMillis))))
                .orElse(new DescribeCluster.Transactions(0, List.of()));
    }

    private ListTransactions.Result list(ListTransactions request) {
        long nowMillis = loop.currentTimeMillis();
        List<ListTransactions.Listed> page =
                state.transactions.undecided().tailMap(request.after(), false).values().stream()
                        .filter(transaction -> transaction.transactionalId.startsWith(request.prefix()))
                        .limit(PAGE_TRANSACTIONS)
                        .map(transaction -> listed(transaction, nowMillis))
                        .toList();
        return new ListTransactions.Result(page, page.size() == PAGE_TRANSACTIONS);
    }

    private static ListTransactions.Listed listed(Transaction transaction, long nowMillis) {
        return new ListTransactions.Listed(
                transaction.id,
                transaction.transactionalId,
                transaction.ageMillis(nowMillis),
                transaction.serial,
                transaction.note);
    }

    private static void requireSound(String transactionalId, long timeoutMillis) {
        require(ClaimTransactionalId.idFault(transactionalId));
        require(
                timeoutMillis >= ClaimTransactionalId.SHORTEST_TIMEOUT.toMillis()
                        && timeoutMillis <= ClaimTransactionalId.LONGEST_TIMEOUT.toMillis(),
                "A transaction's time-out must be from 100 ms to 24 hours.");
    }

    private static void require(@Nullable String fault) {
        if (fault != null) {
            throw new Refused(ErrorCode.INVALID_REQUEST, fault);
        }
    }

    private static void require(boolean condition, String fault) {
        require(condition ? null : fault);
    }
}
