package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.TransactionId;
import java.util.List;
import java.util.Random;

/** Commands about transactions that mostly suit a state, and are sometimes late or wrong. */
final class RandomTransactions {
    private RandomTransactions() {}

    static Command next(Random random, ClusterState state, Log log) {
        List<Transactor> producers = List.copyOf(state.transactors.all());
        long nowMillis = random.nextInt(10) == 0 ? Transactors.IDLE_MILLIS + 5000 : random.nextInt(3000);
        if (producers.isEmpty() || random.nextInt(8) == 0) {
            return random.nextBoolean()
                    ? new Command.AllocateProducerId()
                    : new Command.Claim(
                            new ClaimTransactionalId("t" + random.nextInt(3), state.counters.lastProducerId, 1000),
                            nowMillis);
        }
        Transactor producer = producers.get(producers.size() - 1 - random.nextInt(Math.min(3, producers.size())));
        long producerId = producer.claim.producerId();
        TransactionId id = new TransactionId(producerId, producer.endedNumber + random.nextInt(3));
        KafkaProducerId kafka =
                random.nextBoolean() ? producer.kafkaId() : new KafkaProducerId("t" + random.nextInt(3), -1, -1);
        return switch (random.nextInt(17)) {
            case 12, 13 -> new Command.InitKafka(new InitKafkaProducer(kafka, 1000), nowMillis);
            case 14, 15 ->
                new Command.JoinKafka(new JoinKafkaTransaction(kafka, true, new long[] {random.nextInt(3)}), nowMillis);
            case 16 ->
                new Command.EndKafka(
                        new EndKafkaTransaction(
                                kafka,
                                random.nextBoolean() ? id.number() : EndKafkaTransaction.IN_EPOCH,
                                random.nextBoolean()),
                        nowMillis);
            case 0 -> new Command.AbortAll(new AbortTransactions("t" + random.nextInt(3), producerId + 1));
            case 1 -> new Command.Expire(new long[] {producerId, 1}, nowMillis);
            case 2, 3 -> new Command.Decide(new DecidePrepared(random.nextInt(4), random.nextBoolean()));
            case 4 -> new Command.Confirm(new ConfirmDecisions(log.id, log.epoch, state.transactions.version()));
            case 5, 6, 7 -> {
                EndTransaction.Action action = EndTransaction.Action.values()[random.nextInt(random.nextInt(3, 5))];
                yield new Command.End(new EndTransaction(id, action, "note"), nowMillis);
            }
            default -> new Command.Enlist(new EnlistLog(log.id, log.epoch, List.of(id)), nowMillis);
        };
    }
}
