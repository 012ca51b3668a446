package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.KafkaProducerId;
import org.jspecify.annotations.Nullable;

/** A producer that has, or had, a transactional id, and how its last transaction ended. */
final class Transactor {
    /** Only its time-out changes, and only that of a Kafka producer. */
    ClaimTransactionalId claim;

    KafkaEpoch kafka = KafkaEpoch.NONE;

    /** It has lost or given up the id. It is remembered so that its late requests get true answers. */
    boolean fenced;

    long lastUsedMillis;

    /** No transaction up to this number can be opened. */
    long endedNumber;

    /** That of {@link #endedNumber}. One that was prepared counts as undecided here, and has a serial. */
    Decision.Outcome outcome = Decision.Outcome.ABORTED;

    long serial;

    @Nullable
    Transaction open;

    record Row(
            ClaimTransactionalId claim,
            boolean fenced,
            long lastUsedMillis,
            long endedNumber,
            Decision.Outcome outcome,
            long serial,
            KafkaEpoch kafka) {}

    Transactor(ClaimTransactionalId claim, long nowMillis) {
        this.claim = claim;
        this.lastUsedMillis = nowMillis;
    }

    Transactor(Row row) {
        this(row.claim(), row.lastUsedMillis());
        fenced = row.fenced();
        endedNumber = row.endedNumber();
        outcome = row.outcome();
        serial = row.serial();
        kafka = row.kafka();
    }

    boolean isKafka() {
        return !kafka.equals(KafkaEpoch.NONE);
    }

    KafkaProducerId kafkaId() {
        return new KafkaProducerId(claim.transactionalId(), claim.producerId(), kafka.number());
    }

    Row toRow() {
        return new Row(claim, fenced, lastUsedMillis, endedNumber, outcome, serial, kafka);
    }
}
