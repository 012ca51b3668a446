package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.TransactionId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What Kafka's producers meet only after long use, or when a request is late. */
class KafkaTransactionsTest {
    private final ClusterState state = new ClusterState();
    private final KafkaProducerId first = (KafkaProducerId) init(newcomer("job"), 0);

    @Test
    void afterItsLastEpochAProducerGetsANewIdAndMayStillRepeatItsCommit() {
        KafkaProducerId last = first;
        while (last.epoch() < KafkaEpoch.LAST) {
            last = (KafkaProducerId) end(last, EndKafkaTransaction.IN_EPOCH, false);
        }
        join(last);

        Object next = end(last, EndKafkaTransaction.IN_EPOCH, true);

        assertThat(next).isEqualTo(new KafkaProducerId("job", first.producerId() + 1, 0));
        assertThat(end(last, EndKafkaTransaction.IN_EPOCH, true)).isEqualTo(next);
        assertThat(errorOf(join(last))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(join((KafkaProducerId) next)).isInstanceOf(TransactionId.class);
    }

    @Test
    void aLateCopyOfAnEndLeavesTheNextTransactionOfItsEpochOpen() {
        long number = ((TransactionId) join(first)).number();
        end(first, number, true);
        join(first);

        assertThat(errorOf(end(first, number, true))).isEqualTo(ErrorCode.NO_TRANSACTION);
        assertThat(state.transactions.undecided()).hasSize(1);
    }

    @Test
    void aTimeOutEndsTheEpochAndTheProducerMayAskForTheNext() {
        join(first);

        state.apply(new Command.Expire(new long[] {first.producerId()}, 1000));

        assertThat(errorOf(join(first))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(errorOf(end(first, 1, true))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(init(first, 1000)).isEqualTo(new KafkaProducerId("job", first.producerId(), 1));
    }

    @Test
    void anAbortByPrefixFencesForGood() {
        join(first);

        state.apply(new Command.AbortAll(new AbortTransactions("j", Long.MAX_VALUE)));

        assertThat(errorOf(init(first, 0))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(state.transactions.undecided()).isEmpty();
    }

    @Test
    void theIdThatHasBeenIdleLongestMakesRoomButNotOneWithAnOpenTransaction() {
        join(first);

        IntStream.rangeClosed(1, Transactors.MAX_TRANSACTORS).forEach(i -> init(newcomer("checkpoint-" + i), i));

        assertThat(state.transactors.holderOf("checkpoint-1")).isNull();
        assertThat(state.transactors.holderOf("checkpoint-2")).isNotNull();
        assertThat(end(first, 1, true)).isEqualTo(first);
    }

    private static KafkaProducerId newcomer(String transactionalId) {
        return new KafkaProducerId(transactionalId, KafkaProducerId.NONE, -1);
    }

    private Object init(KafkaProducerId producer, long nowMillis) {
        return state.apply(new Command.InitKafka(new InitKafkaProducer(producer, 1000), nowMillis));
    }

    private Object join(KafkaProducerId producer) {
        return state.apply(new Command.JoinKafka(new JoinKafkaTransaction(producer, true, new long[] {1}), 0));
    }

    private Object end(KafkaProducerId producer, long number, boolean commit) {
        return state.apply(new Command.EndKafka(new EndKafkaTransaction(producer, number, commit), 0));
    }

    private static ErrorCode errorOf(Object outcome) {
        return ((Failure) outcome).error();
    }
}
