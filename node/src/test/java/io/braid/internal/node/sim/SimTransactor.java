package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.OutgoingRecord;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.producer.BraidTransactionalProducer;
import java.time.Duration;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The production transactional producer, ending its transactions in every way, and now and then being replaced. */
final class SimTransactor {
    private static final Logger LOG = LoggerFactory.getLogger(SimTransactor.class);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final SimTransactions run;
    private final Random random;
    private final BraidClient client;
    private final String transactionalId;
    private final Duration timeout;
    private BraidTransactionalProducer producer;

    /** Starts it. It counts as busy until it is fenced, or the run has stopped. */
    SimTransactor(SimTransactions run, BraidClient client, String transactionalId) {
        this.run = run;
        this.random = run.simulator.random();
        this.client = client;
        this.transactionalId = transactionalId;
        this.timeout = Duration.ofMillis(200L << random.nextInt(8));
        run.busy++;
        run.then(
                client.producer()
                        .chunkBytes(128 << random.nextInt(5))
                        .deliveryTimeout(
                                random.nextInt(4) == 0 ? Duration.ofMillis(random.nextInt(100, 2000)) : PATIENCE)
                        .buildTransactionalAsync(transactionalId, timeout),
                built -> {
                    producer = built;
                    begin();
                },
                failure -> {
                    run.busy--;
                    if (failure.reason() != Reason.FENCED && !run.stopped) {
                        new SimTransactor(run, client, transactionalId);
                    }
                });
    }

    private void begin() {
        if (run.stopped) {
            run.busy--;
            return;
        }
        try {
            producer.begin();
        } catch (BraidException e) {
            assertThat(e.reason()).isEqualTo(Reason.FENCED);
            run.busy--;
            return;
        }
        send(run.ledger.begin());
    }

    private void send(Ledger.Entry entry) {
        for (int i = random.nextInt(6); i > 0; i--) {
            String stream = SimTransactions.STREAMS.get(random.nextInt(SimTransactions.STREAMS.size()));
            assertThat(producer.trySend(stream, OutgoingRecord.of(entry.nextValue())))
                    .isPresent();
        }
        if (random.nextInt(30) == 0 && !run.stopped) {
            new SimTransactor(run, client, transactionalId);
        }
        int kind = random.nextInt(7);
        run.later(() -> {
            switch (kind) {
                case 0, 1 -> send(entry);
                case 2 -> abort(entry);
                case 3, 4 -> prepare(entry);
                default -> commit(entry);
            }
        });
    }

    private void commit(Ledger.Entry entry) {
        entry.mayCommit = true;
        run.then(
                producer.commitAsync(),
                serial -> ended(entry, true),
                failure -> onFailure(entry, failure, () -> commit(entry)));
    }

    private void prepare(Ledger.Entry entry) {
        run.then(
                producer.prepareAsync(""),
                token -> {
                    run.decideLater(entry, token);
                    begin();
                },
                failure -> onFailure(entry, failure, () -> prepare(entry)));
    }

    private void abort(Ledger.Entry entry) {
        run.then(
                producer.abortAsync(),
                none -> ended(entry, false),
                failure -> onFailure(entry, failure, () -> abort(entry)));
    }

    private void onFailure(Ledger.Entry entry, BraidException failure, Runnable again) {
        switch (failure.reason()) {
            case FENCED, TRANSACTION_ABORTED -> ended(entry, false);
            case TRANSACTION_COMMITTED -> ended(entry, true);
            case UNAVAILABLE -> run.later(entry.mayCommit && random.nextBoolean() ? () -> abort(entry) : again);
            default -> throw failure;
        }
    }

    private void ended(Ledger.Entry entry, boolean committed) {
        LOG.info("Transaction {} of {} is {}.", entry.id, transactionalId, committed ? "committed" : "aborted");
        entry.onDecided(committed);
        begin();
    }
}
