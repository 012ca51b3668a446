package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Decision.Outcome;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EndTransaction.Action;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.TransactionId;
import java.util.List;

/** Applies what producers, logs and the clock do to transactions. */
final class TransactionChanges {
    private final Counters counters;
    private final Logs logs;
    private final Transactors transactors;
    private final Transactions transactions;

    TransactionChanges(Counters counters, Logs logs, Transactors transactors, Transactions transactions) {
        this.counters = counters;
        this.logs = logs;
        this.transactors = transactors;
        this.transactions = transactions;
    }

    Object apply(Command.OfTransactions command) {
        if (command instanceof Command.Claim claim) {
            return claim(claim.request(), claim.nowMillis());
        } else if (command instanceof Command.Enlist enlist) {
            Log log = logs.owned(enlist.request().logId(), enlist.request().epoch());
            return new EnlistLog.Result(enlist.request().transactions().stream()
                    .map(id -> new Decision(id, enlist(log, id, enlist.nowMillis())))
                    .toList());
        } else if (command instanceof Command.End end) {
            return end(end.request(), end.nowMillis());
        } else if (command instanceof Command.Decide decide) {
            return transactions.decide(decide.request());
        } else if (command instanceof Command.Confirm confirm) {
            ConfirmDecisions request = confirm.request();
            return logs.owned(request.logId(), request.epoch()).decisions.confirm(request.version());
        } else if (command instanceof Command.AbortAll abort) {
            return abortAll(abort.request());
        }
        return expire((Command.Expire) command);
    }

    private Done claim(ClaimTransactionalId request, long nowMillis) {
        long producerId = request.producerId();
        Transactor holder = transactors.holderOf(request.transactionalId());
        Transactor known = transactors.find(producerId);
        if (producerId > counters.lastProducerId || (known != null && !known.claim.equals(request))) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "A transactional id is claimed with a fresh producer id.");
        }
        if (known != null && !known.fenced) {
            return Done.DONE;
        }
        if (known != null
                || producerId <= counters.lastForgottenProducerId
                || (holder != null && holder.claim.producerId() > producerId)) {
            throw refusal(new TransactionId(producerId, 0), Outcome.FENCED);
        }
        if (holder != null) {
            fence(holder);
        }
        transactors.makeRoom();
        transactors.add(new Transactor(request, nowMillis));
        return Done.DONE;
    }

    private Outcome enlist(Log log, TransactionId id, long nowMillis) {
        Decision pending = log.decisions.find(id);
        if (pending != null) {
            return pending.outcome();
        }
        Transaction known = transactions.undecided().get(id);
        if (known != null && known.logIds.contains(log.id)) {
            return Outcome.UNDECIDED;
        }
        Transactor producer = transactors.find(id.producerId());
        if (producer == null || id.number() < producer.endedNumber) {
            return Outcome.FORGOTTEN;
        }
        if (id.number() == producer.endedNumber) {
            return new Decision(id, producer.outcome).refusal() == null ? Outcome.FORGOTTEN : producer.outcome;
        }
        if (producer.fenced) {
            return Outcome.FENCED;
        }
        transactions.enlist(open(producer, id, nowMillis), log);
        return Outcome.UNDECIDED;
    }

    private EndTransaction.Result end(EndTransaction request, long nowMillis) {
        TransactionId id = request.transaction();
        Action action = request.action();
        Transactor producer = transactors.find(id.producerId());
        if (producer != null && action == Action.CLOSE) {
            fence(producer);
            return new EndTransaction.Result(0);
        }
        if (producer == null || (producer.fenced && id.number() > producer.endedNumber)) {
            throw refusal(id, Outcome.FENCED);
        }
        if (id.number() < producer.endedNumber) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "The producer has ended a later transaction.");
        }
        if (id.number() > producer.endedNumber) {
            if (action == Action.PREPARE) {
                transactions.requireRoomToPrepare();
                transactions.prepare(open(producer, id, nowMillis), request.note());
                close(producer, Outcome.UNDECIDED);
            } else {
                open(producer, id, nowMillis);
                close(producer, action == Action.COMMIT ? Outcome.COMMITTED : Outcome.ABORTED);
            }
        }
        return answer(producer, id, action);
    }

    /** A producer that has not heard the answer to one action may try another. */
    private EndTransaction.Result answer(Transactor producer, TransactionId id, Action action) {
        if (producer.outcome == Outcome.UNDECIDED) {
            if (action != Action.PREPARE) {
                transactions.decide(new DecidePrepared(producer.serial, action == Action.COMMIT));
            }
        } else if (producer.outcome == Outcome.COMMITTED) {
            if (action != Action.COMMIT) {
                throw new Refused(ErrorCode.TRANSACTION_COMMITTED, "The transaction has been committed.");
            }
        } else if (action != Action.ABORT || producer.outcome == Outcome.FENCED) {
            throw refusal(id, producer.outcome);
        }
        return new EndTransaction.Result(producer.serial);
    }

    private AbortTransactions.Result abortAll(AbortTransactions request) {
        int before = transactions.undecided().size();
        transactors.holders(request.prefix()).stream()
                .filter(holder -> holder.claim.producerId() < request.beforeProducerId())
                .forEach(this::fence);
        for (Transaction prepared : List.copyOf(transactions.undecided().values())) {
            if (prepared.id.producerId() < request.beforeProducerId()
                    && prepared.transactionalId.startsWith(request.prefix())) {
                transactions.decide(prepared, Outcome.ABORTED);
            }
        }
        return new AbortTransactions.Result(before - transactions.undecided().size());
    }

    private Done expire(Command.Expire command) {
        for (long producerId : command.producerIds()) {
            Transactor producer = transactors.find(producerId);
            if (producer != null && isDue(producer, command.nowMillis())) {
                if (producer.open == null) {
                    transactors.forget(producer);
                } else {
                    close(producer, Outcome.TIMED_OUT);
                    if (producer.isKafka()) {
                        transactors.raiseEpoch(producer, true, true);
                    }
                }
            }
        }
        return Done.DONE;
    }

    /** Whether its transaction has timed out, or it has had none for so long that it is to be forgotten. */
    static boolean isDue(Transactor producer, long nowMillis) {
        return producer.open == null
                ? nowMillis - producer.lastUsedMillis >= Transactors.IDLE_MILLIS
                : producer.open.ageMillis(nowMillis) >= producer.claim.timeoutMillis();
    }

    /** {@code id} has not ended. A producer has one open transaction, so the start of a later one aborts it. */
    Transaction open(Transactor producer, TransactionId id, long nowMillis) {
        if (producer.open != null && !producer.open.id.equals(id)) {
            close(producer, Outcome.ABORTED);
        }
        if (producer.open == null) {
            producer.open = transactions.open(id, producer.claim.transactionalId(), nowMillis);
            if (id.number() - 1 > producer.endedNumber) {
                producer.endedNumber = id.number() - 1;
                producer.outcome = Outcome.ABORTED;
            }
        }
        producer.lastUsedMillis = nowMillis;
        return producer.open;
    }

    void close(Transactor producer, Outcome outcome) {
        Transaction transaction = requireNonNull(producer.open);
        producer.open = null;
        producer.endedNumber = transaction.id.number();
        producer.outcome = outcome;
        producer.serial = transaction.serial;
        if (outcome != Outcome.UNDECIDED) {
            transactions.decide(transaction, outcome);
        }
    }

    void fence(Transactor producer) {
        transactors.markFenced(producer);
        if (producer.open != null) {
            close(producer, Outcome.FENCED);
        }
    }

    private static Refused refusal(TransactionId id, Outcome outcome) {
        Failure failure = requireNonNull(new Decision(id, outcome).refusal());
        return new Refused(failure.error(), failure.message());
    }
}
