package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.TransactionId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Applies what Kafka's producers do to transactions. They do not number theirs, so this does. An epoch stands for one
 * run of a producer or, with Kafka's newer protocol, for one transaction.
 */
final class KafkaTransactions {
    private final Counters counters;
    private final Transactors transactors;
    private final Transactions transactions;
    private final TransactionChanges changes;

    KafkaTransactions(
            Counters counters, Transactors transactors, Transactions transactions, TransactionChanges changes) {
        this.counters = counters;
        this.transactors = transactors;
        this.transactions = transactions;
        this.changes = changes;
    }

    Object apply(Command.OfKafkaProducers command) {
        if (command instanceof Command.InitKafka init) {
            return init(init.request(), init.nowMillis());
        } else if (command instanceof Command.JoinKafka join) {
            return join(join.request(), join.nowMillis());
        }
        Command.EndKafka end = (Command.EndKafka) command;
        return end(end.request(), end.nowMillis());
    }

    TransactionId verify(JoinKafkaTransaction request) {
        Transaction open = present(request.producer()).open;
        if (open == null || !Arrays.stream(request.laneIds()).allMatch(open.laneIds::contains)) {
            throw new Refused(ErrorCode.NO_TRANSACTION, "The partition was not added to the transaction.");
        }
        return open.id;
    }

    private KafkaProducerId init(InitKafkaProducer request, long nowMillis) {
        KafkaProducerId asker = request.producer();
        Transactor holder = transactors.holderOf(asker.transactionalId());
        boolean newcomer = asker.producerId() == KafkaProducerId.NONE;
        if (!newcomer && holder != null && holder.kafka.follows(asker) && holder.open == null) {
            return holder.kafkaId();
        }
        if (!newcomer && (holder != null ? !holder.kafkaId().equals(asker) : wasFenced(asker))) {
            throw fenced();
        }
        if (holder == null || !holder.isKafka()) {
            return replace(holder, request, nowMillis).kafkaId();
        }
        if (holder.open != null) {
            changes.close(holder, Decision.Outcome.FENCED);
        }
        holder.claim =
                new ClaimTransactionalId(asker.transactionalId(), holder.claim.producerId(), request.timeoutMillis());
        holder.lastUsedMillis = nowMillis;
        return transactors.raiseEpoch(holder, !newcomer, false).kafkaId();
    }

    private Transactor replace(@Nullable Transactor holder, InitKafkaProducer request, long nowMillis) {
        if (holder != null) {
            changes.fence(holder);
        }
        transactors.makeRoom();
        Transactor producer = new Transactor(
                new ClaimTransactionalId(
                        request.producer().transactionalId(), ++counters.lastProducerId, request.timeoutMillis()),
                nowMillis);
        producer.kafka = KafkaEpoch.FIRST;
        transactors.add(producer);
        return producer;
    }

    private TransactionId join(JoinKafkaTransaction request, long nowMillis) {
        Transactor producer = present(request.producer());
        Transaction known = producer.open;
        transactions.requireRoomForLanes(Arrays.stream(request.laneIds())
                .filter(laneId -> known == null || !known.laneIds.contains(laneId))
                .count());
        Transaction open = known != null ? known : begin(producer, nowMillis);
        transactions.addLanes(open, request.laneIds());
        return open.id;
    }

    private KafkaProducerId end(EndKafkaTransaction request, long nowMillis) {
        boolean inEpoch = request.number() == EndKafkaTransaction.IN_EPOCH;
        Decision.Outcome wanted = request.commit() ? Decision.Outcome.COMMITTED : Decision.Outcome.ABORTED;
        Transactor holder = transactors.holderOf(request.producer().transactionalId());
        if (holder != null
                && holder.open == null
                && holder.kafka.ended()
                && holder.kafka.follows(request.producer())
                && holder.outcome != Decision.Outcome.TIMED_OUT) {
            return repeat(holder, wanted);
        }
        Transactor producer = present(request.producer());
        if (producer.open == null && !inEpoch && producer.kafka.ended()) {
            return repeat(producer, wanted);
        }
        if (producer.open == null && inEpoch && !request.commit()) {
            // Its first write may still be on the way, and must find the epoch over.
            begin(producer, nowMillis);
        }
        if (producer.open == null || (!inEpoch && producer.open.id.number() != request.number())) {
            throw new Refused(ErrorCode.NO_TRANSACTION, "The producer has no such transaction to end.");
        }
        changes.close(producer, wanted);
        producer.lastUsedMillis = nowMillis;
        if (inEpoch) {
            return transactors.raiseEpoch(producer, true, true).kafkaId();
        }
        producer.kafka = new KafkaEpoch(producer.kafka.number(), 0, 0, true);
        return producer.kafkaId();
    }

    private static KafkaProducerId repeat(Transactor producer, Decision.Outcome wanted) {
        if (producer.outcome != wanted) {
            throw new Refused(ErrorCode.NO_TRANSACTION, "The transaction has ended the other way.");
        }
        return producer.kafkaId();
    }

    private Transaction begin(Transactor producer, long nowMillis) {
        return changes.open(
                producer, new TransactionId(producer.claim.producerId(), producer.endedNumber + 1), nowMillis);
    }

    /** The producer, unless it has lost its id or its epoch is over. */
    private Transactor present(KafkaProducerId id) {
        Transactor holder = transactors.holderOf(id.transactionalId());
        if (holder != null && holder.isKafka() && holder.claim.producerId() == id.producerId()) {
            if (holder.kafka.number() != id.epoch()) {
                throw fenced();
            }
            return holder;
        }
        throw wasFenced(id)
                ? fenced()
                : new Refused(ErrorCode.UNKNOWN_PRODUCER, "The transactional id does not have that producer id.");
    }

    private boolean wasFenced(KafkaProducerId id) {
        Transactor known = transactors.find(id.producerId());
        return known != null && known.fenced && known.claim.transactionalId().equals(id.transactionalId());
    }

    private static Refused fenced() {
        return new Refused(
                ErrorCode.PRODUCER_FENCED,
                "The producer's epoch is over: its transaction has ended or timed out, or another has its id.");
    }
}
