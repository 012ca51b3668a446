package io.braid.node.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ChunkListener;
import io.braid.client.Consumer;
import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.TransactionToken;
import io.braid.client.TransactionalProducer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class TransactionsApiTest {
    @Test
    void onlyCommittedRecordsAreReadAndAnOpenTransactionHoldsItsLanesBack(Braid braid) {
        braid.admin().createStreams(List.of("tx.a", "tx.b"), StreamConfig.defaults());
        try (TransactionalProducer producer = braid.producer().buildTransactional("basic");
                Producer plain = braid.producer().build()) {
            producer.begin();
            send(producer, "tx.a", "a1", "tx.b", "b1");
            producer.commit();
            producer.begin();
            send(producer, "tx.a", "aborted", "tx.b", "aborted");
            send(plain, "tx.a", "plain");

            assertThat(read(braid, Isolation.READ_COMMITTED, "tx.a", "tx.b")).containsOnly("a1", "b1");
            producer.abort();
        }

        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.a")).containsExactly("a1", "plain");
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.b")).containsExactly("b1");
        assertThat(read(braid, Isolation.READ_UNCOMMITTED, "tx.a")).containsExactly("a1", "aborted", "plain");
    }

    @Test
    void aNewerProducerFencesTheOlderAndAbortsItsTransaction(Braid braid) {
        braid.admin().createStream("tx.fenced");
        TransactionalProducer older = braid.producer().buildTransactional("fenced");
        older.begin();
        send(older, "tx.fenced", "old");
        TransactionalProducer newer = braid.producer().buildTransactional("fenced");
        older.send("tx.fenced", bytes("zombie"));

        assertFails(Reason.FENCED, older::commit);
        assertFails(Reason.FENCED, older::begin);
        older.close();
        newer.begin();
        newer.send("tx.fenced", bytes("new"));
        newer.commit();
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.fenced")).containsExactly("new");
    }

    @Test
    void anAbandonedTransactionTimesOutButAPreparedOneWaitsForAnyone(Braid braid) {
        Admin admin = braid.admin();
        admin.createStream("tx.slow");
        TransactionToken token;
        try (TransactionalProducer producer = braid.producer().buildTransactional("slow", Duration.ofSeconds(2))) {
            producer.begin();
            producer.send("tx.slow", bytes("prepared"));
            token = TransactionToken.parse(producer.prepare("checkpoint 7").toString());
            producer.begin();
            send(producer, "tx.slow", "abandoned");
            await().until(() -> admin.listTransactions("slow").size() == 1);
            assertThatThrownBy(producer::commit).hasMessageContaining("time-out");
        }

        assertThat(admin.listTransactions("slow")).singleElement().satisfies(listed -> {
            assertThat(listed.token()).contains(token);
            assertThat(listed.note()).isEqualTo("checkpoint 7");
        });
        assertThat(admin.clusterStatus().oldestTransaction()).isPresent();
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.slow")).isEmpty();
        assertFails(Reason.OFFSET_OUT_OF_RANGE, () -> admin.trimStream("tx.slow", Start.offset(1)));
        admin.commitTransaction(token);
        admin.commitTransaction(token);
        assertFails(Reason.TRANSACTION_COMMITTED, () -> admin.abortTransaction(token));
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.slow")).containsExactly("prepared");
    }

    @Test
    void anAbortByPrefixTakesOpenAndPreparedTransactionsOfThatPrefixAlone(Braid braid) {
        Admin admin = braid.admin();
        admin.createStream("tx.prefix");
        TransactionalProducer job = braid.producer().buildTransactional("job-1");
        TransactionalProducer other = braid.producer().buildTransactional("jobless");
        job.begin();
        job.send("tx.prefix", bytes("prepared"));
        TransactionToken token = job.prepare();
        for (TransactionalProducer producer : List.of(job, other)) {
            producer.begin();
            send(producer, "tx.prefix", producer == job ? "open" : "kept");
        }

        assertThat(admin.abortTransactions("job-")).isEqualTo(2);
        admin.abortTransaction(token);
        assertFails(Reason.TRANSACTION_ABORTED, () -> admin.commitTransaction(token));
        assertFails(Reason.FENCED, job::commit);
        other.commit();
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.prefix")).containsExactly("kept");
    }

    @Test
    void aFailedRecordAbortsItsTransactionAndNoLaterOne(Braid braid) {
        braid.admin().createStream("tx.partial");
        try (TransactionalProducer producer = braid.producer().buildTransactional("partial")) {
            producer.begin();
            producer.send("tx.partial", bytes("half"));
            producer.send("tx.missing", bytes("half"));
            assertThatThrownBy(producer::commit).hasMessageContaining("aborted").hasMessageContaining("tx.missing");

            producer.begin();
            producer.send("tx.partial", bytes("unsent"));
            producer.abort();
            producer.begin();
            send(producer, "tx.partial", "whole");
            producer.commit();
        }
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.partial")).containsExactly("whole");
    }

    @Test
    void aRecordThatIsRefusedAtOnceAbortsItsTransactionToo(Braid braid) {
        braid.admin().createStream("tx.refused", StreamConfig.defaults().withMaxRecordBytes(1024));
        try (TransactionalProducer producer = braid.producer().buildTransactional("refused")) {
            producer.begin();
            send(producer, "tx.refused", "half");
            assertFails(Reason.RECORD_TOO_LARGE, () -> producer.send("tx.refused", new byte[2048]));
            assertFails(Reason.TRANSACTION_ABORTED, producer::commit);
            producer.begin();
            send(producer, "tx.refused", "whole");
            producer.commit();
        }
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.refused")).containsExactly("whole");
    }

    @Test
    void theCallAfterAnInterruptedOneLearnsTheTrueOutcome(Braid braid) {
        braid.admin().createStream("tx.interrupted");
        try (TransactionalProducer producer = braid.producer().buildTransactional("interrupted")) {
            interrupt(producer, "committed", producer::commit);
            assertFails(Reason.TRANSACTION_COMMITTED, producer::abort);

            interrupt(producer, "repeated", producer::commit);
            assertThatThrownBy(producer::begin).isInstanceOf(IllegalStateException.class);
            producer.commit();

            interrupt(producer, "prepared", producer::prepare);
            braid.admin().commitTransaction(producer.prepare());

            interrupt(producer, "without a token", producer::prepare);
        }

        assertThat(braid.admin().listTransactions("interrupted")).isEmpty();
        assertThat(read(braid, Isolation.READ_COMMITTED, "tx.interrupted"))
                .containsExactly("committed", "repeated", "prepared");
    }

    @Test
    void misuseIsRefusedAtOnce(Braid braid) {
        TransactionalProducer producer = braid.producer().buildTransactional("misuse");

        assertThatThrownBy(() -> producer.send("any", bytes(""))).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(producer::commit).isInstanceOf(IllegalStateException.class);
        producer.begin();
        assertThatThrownBy(producer::begin).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> producer.prepare("a\nb")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> braid.producer().buildTransactional("")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> braid.admin().abortTransactions("")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> TransactionToken.parse("7")).isInstanceOf(IllegalArgumentException.class);
        assertFails(Reason.INVALID_REQUEST, () -> braid.admin().commitTransaction(TransactionToken.parse("other:1")));
    }

    /** Interrupts {@code end} of a transaction with one record, whose listener keeps it from finishing before that. */
    private static void interrupt(TransactionalProducer producer, String value, Runnable end) {
        CompletableFuture<Void> interrupted = new CompletableFuture<>();
        ChunkListener listener = new ChunkListener() {
            @Override
            public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
                interrupted.join();
            }

            @Override
            public void onFailed(String stream, int streamlet, int records, SendException failure) {}
        };
        producer.begin();
        producer.writer("tx.interrupted", listener).append(null, ByteBuffer.wrap(bytes(value)));
        Thread.currentThread().interrupt();
        try {
            assertFails(Reason.INTERRUPTED, end);
        } finally {
            Thread.interrupted();
            interrupted.complete(null);
        }
    }

    /** Pairs of stream and value. */
    private static void send(Producer producer, String... records) {
        for (int i = 0; i < records.length; i += 2) {
            producer.send(records[i], bytes(records[i + 1]));
        }
        producer.flush();
    }

    private static List<String> read(Braid braid, Isolation isolation, String... streams) {
        List<String> values = new ArrayList<>();
        try (Consumer consumer =
                braid.consumer().streams(streams).isolation(isolation).build()) {
            List<Position> ends = consumer.endPositions();
            while (!consumer.positions().equals(ends)) {
                consumer.poll(Duration.ofMillis(20))
                        .forEach(record -> values.add(new String(record.value(), StandardCharsets.UTF_8)));
            }
        }
        return values;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static void assertFails(Reason reason, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        BraidException.class,
                        failure -> assertThat(failure.reason()).isEqualTo(reason));
    }
}
