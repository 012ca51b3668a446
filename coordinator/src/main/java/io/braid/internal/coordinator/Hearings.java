package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Holds a Kafka producer's answer until the logs of its last transaction have heard the decision. Its batches do not
 * say which transaction they are of, so a log that had not would take the next ones for a part of that.
 *
 * <p>A log's later owner needs no such wait: it asks about each open transaction before it adds to one.
 */
final class Hearings {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final Failure UNHEARD = ErrorCode.TRANSACTION_ENDING.because(
            "A log of the producer's last transaction has yet to hear of its end.");

    private final Loop loop;
    private final ClusterState state;

    /** By log, the version up to which it has asked on. */
    private final Map<Integer, Long> heard = new HashMap<>();

    private final Set<Hearing> waiting = new LinkedHashSet<>();

    Hearings(Loop loop, ClusterState state) {
        this.loop = loop;
        this.state = state;
    }

    /** The reply for a command of {@code asker}. */
    Reply<KafkaProducerId> after(KafkaProducerId asker, Reply<KafkaProducerId> reply) {
        return Reply.of(
                answer -> {
                    Transactor producer = state.transactors.find(
                            asker.producerId() == KafkaProducerId.NONE ? answer.producerId() : asker.producerId());
                    if (producer == null) {
                        reply.ok(answer);
                    } else {
                        new Hearing(new TransactionId(producer.claim.producerId(), producer.endedNumber), answer, reply)
                                .review();
                    }
                },
                reply::fail);
    }

    /** The log's present owner has the decisions up to {@code version}. */
    void onHeard(int logId, long version) {
        heard.merge(logId, version, Math::max);
        review();
    }

    void review() {
        List.copyOf(waiting).forEach(Hearing::review);
    }

    void failAll() {
        List.copyOf(waiting).forEach(Hearing::giveUp);
    }

    private final class Hearing {
        private final TransactionId transaction;
        private final KafkaProducerId answer;
        private final Reply<KafkaProducerId> reply;
        private final Loop.Timer deadline = loop.schedule(PATIENCE_NANOS, this::giveUp);
        private final List<Log> logs = new ArrayList<>(state.logs.all());

        Hearing(TransactionId transaction, KafkaProducerId answer, Reply<KafkaProducerId> reply) {
            this.transaction = transaction;
            this.answer = answer;
            this.reply = reply;
            waiting.add(this);
        }

        void review() {
            logs.removeIf(log -> state.logs.find(log.id) == null
                    || log.decisions.versionOf(transaction) <= heard.getOrDefault(log.id, 0L));
            if (logs.isEmpty()) {
                end();
                reply.ok(answer);
            }
        }

        void giveUp() {
            end();
            reply.fail(UNHEARD);
        }

        private void end() {
            deadline.cancel();
            waiting.remove(this);
        }
    }
}
