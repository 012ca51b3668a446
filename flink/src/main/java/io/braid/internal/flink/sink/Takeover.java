package io.braid.internal.flink.sink;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.TransactionInfo;
import io.braid.client.TransactionalProducer;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts an exactly-once attempt: fences its forerunners, and aborts their transactions that the restored checkpoint
 * does not hold. Other subtasks may be running meanwhile, and committing what it does hold, so each rule is confined to
 * transactions that cannot be theirs:
 *
 * <ul>
 *   <li>One from after the checkpoint is aborted by a subtask that has fenced its id.
 *   <li>One from up to the checkpoint, by another attempt than took it, is aborted by the subtask that was handed that
 *       attempt. These come from a run that branched off at an earlier savepoint, and counted its own checkpoints.
 * </ul>
 */
final class Takeover {
    private static final Logger LOG = LoggerFactory.getLogger(Takeover.class);
    private static final long NO_CHECKPOINT = 0;

    private final Braid braid;
    private final Admin admin;
    private final SinkSettings settings;
    private final TransactionalIds ids;
    private final JobID job;
    private final Attempt attempt;
    private final long restoredCheckpointId;
    private final List<Attempt> restored;

    Takeover(
            Braid braid,
            SinkSettings settings,
            TransactionalIds ids,
            WriterInitContext context,
            Collection<Attempt> state) {
        this.braid = braid;
        this.admin = braid.admin().withTimeout(settings.deliveryTimeout());
        this.settings = settings;
        this.ids = ids;
        this.job = context.getJobInfo().getJobId();
        this.attempt = new Attempt(
                ids,
                context.getTaskInfo().getIndexOfThisSubtask(),
                context.getTaskInfo().getNumberOfParallelSubtasks(),
                UUID.randomUUID());
        this.restoredCheckpointId = context.getRestoredCheckpointId().orElse(NO_CHECKPOINT);
        this.restored = state.stream().filter(old -> old.ids().equals(ids)).toList();
    }

    TransactionalDelivery run() {
        Set<Integer> retired = retiredIndexes(listChecked());
        retired.forEach(this::fence);
        TransactionalProducer producer = claim(attempt.subtask());
        // Only a list from after the fencing is complete.
        for (TransactionInfo found : listChecked()) {
            int index = ids.indexOf(found.transactionalId());
            Note note = Note.parse(found.note());
            if (note != null && isOrphan(index, note, index == attempt.subtask() || retired.contains(index))) {
                LOG.info("Aborting a transaction of {} that no checkpoint holds: {}", ids.idOf(index), found.note());
                admin.abortTransaction(found.token().orElseThrow());
            }
        }
        return new TransactionalDelivery(producer, job, attempt, restoredCheckpointId);
    }

    private boolean isOrphan(int index, Note note, boolean fenced) {
        return note.checkpointId() > restoredCheckpointId
                ? fenced
                : restored.stream()
                        .anyMatch(old -> old.answersFor(index) && !old.id().equals(note.attempt()));
    }

    /** The ids that no subtask uses now, and for which this one answers. */
    private Set<Integer> retiredIndexes(List<TransactionInfo> transactions) {
        Set<Integer> indexes = new TreeSet<>();
        transactions.stream()
                .map(found -> ids.indexOf(found.transactionalId()))
                .filter(attempt::answersFor)
                .forEach(indexes::add);
        restored.forEach(old -> indexes.add(old.subtask()));
        indexes.removeIf(index -> index < attempt.parallelism());
        return indexes;
    }

    /** The sink's transactions. It throws at a prepared one that only a person can judge. */
    private List<TransactionInfo> listChecked() {
        List<TransactionInfo> transactions = admin.listTransactions(ids.stem()).stream()
                .filter(found -> ids.indexOf(found.transactionalId()) != TransactionalIds.FOREIGN)
                .toList();
        for (TransactionInfo found : transactions) {
            if (found.token().isPresent() && isStrangers(found)) {
                throw new IllegalStateException("The transactional id " + found.transactionalId()
                        + " has a prepared transaction that is not this job's (" + found.note() + "). A checkpoint"
                        + " of another job may count on it. Restore that checkpoint, choose another transactional id"
                        + " prefix, or decide it: see `braid transaction list " + ids.stem() + "`.");
            }
        }
        return transactions;
    }

    /** A restored job has a new job id, but its checkpoint says what is to be kept. */
    private boolean isStrangers(TransactionInfo prepared) {
        Note note = Note.parse(prepared.note());
        return note == null
                || (restoredCheckpointId == NO_CHECKPOINT && !note.job().equals(job));
    }

    private void fence(int index) {
        try {
            claim(index).close();
        } catch (BraidException e) {
            // Two subtasks may fence a retired id at once. The newer claim then does it for both.
            if (e.reason() != BraidException.Reason.FENCED) {
                throw e;
            }
        }
    }

    private TransactionalProducer claim(int index) {
        return settings.producer(braid).buildTransactional(ids.idOf(index), settings.transactionTimeout());
    }
}
