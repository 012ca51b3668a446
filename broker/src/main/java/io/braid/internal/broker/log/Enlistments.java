package io.braid.internal.broker.log;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.OpenTransaction;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Decision.Outcome;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Enlists a log in its open transactions. What a transaction writes is appended at once, but acknowledged only when the
 * log is enlisted, so no commit can pass a log by. What comes for a transaction that is over is aborted.
 */
public final class Enlistments {
    private final Tenure tenure;
    private final Lanes lanes;
    private final DecisionFollower follower;
    private final OncePerTurn send;
    private final Backoff backoff;

    /** The transactions that are to be enlisted, and who waits for each. */
    private final Map<OpenTransaction, List<Reply<Done>>> pending = new LinkedHashMap<>();

    /** Those that were replayed, until they are enlisted. */
    private final Set<OpenTransaction> inherited = new HashSet<>();

    private boolean asking;

    public Enlistments(Tenure tenure, Lanes lanes, DecisionFollower follower) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.follower = follower;
        this.send = new OncePerTurn(tenure.core().loop(), tenure.guard(this::send));
        this.backoff = tenure.newBackoff();
        tenure.onEnd(() -> failWaiting(Tenure.notOwner(tenure.logId())));
    }

    /** Takes up the transactions that the recovery has found open. */
    public void start() {
        inherited.addAll(lanes.transactions().all());
        lanes.transactions().all().forEach(this::enlist);
        follower.watch();
    }

    /** Call it as soon as anything of the transaction is appended. */
    public void enlist(OpenTransaction transaction) {
        if (!transaction.isEnlisted() && !pending.containsKey(transaction)) {
            pending.put(transaction, new ArrayList<>());
            send.request();
        }
    }

    /**
     * Replies once the log is enlisted in all of these, for which {@link #enlist} was called. Fails if one is aborted.
     */
    public void whenEnlisted(List<OpenTransaction> transactions, Reply<Done> reply) {
        for (OpenTransaction transaction : transactions) {
            Decision decision = transaction.decision();
            Failure refusal = decision == null ? null : decision.refusal();
            if (refusal != null) {
                reply.fail(refusal);
                return;
            }
            if (decision == null && !transaction.isEnlisted()) {
                requireNonNull(pending.get(transaction))
                        .add(Reply.of(done -> whenEnlisted(transactions, reply), reply::fail));
                return;
            }
        }
        reply.ok(Done.DONE);
    }

    private void send() {
        if (asking || pending.isEmpty()) {
            return;
        }
        asking = true;
        List<OpenTransaction> batch =
                pending.keySet().stream().limit(EnlistLog.MAX_TRANSACTIONS).toList();
        Runnable again = () -> {
            asking = false;
            send.request();
        };
        EnlistLog request = new EnlistLog(
                tenure.logId(),
                tenure.epoch(),
                batch.stream().map(OpenTransaction::id).toList());
        tenure.coordinator()
                .call(
                        request,
                        result -> {
                            backoff.reset();
                            onAnswer(batch, result.decisions());
                            again.run();
                        },
                        failure -> {
                            // Their requests would use up the budget that other producers need too.
                            failWaiting(ErrorCode.UNAVAILABLE.because(
                                    "A transaction needs the coordinator. " + failure.message()));
                            backoff.retry(again);
                        });
    }

    private void onAnswer(List<OpenTransaction> batch, List<Decision> answers) {
        List<Decision> decided = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            OpenTransaction transaction = batch.get(i);
            Outcome outcome = answers.get(i).outcome();
            boolean mayBeLost = inherited.remove(transaction) && lanes.hasLosses();
            if (outcome == Outcome.UNDECIDED) {
                transaction.markEnlisted();
            } else if (transaction.decision() == null) {
                decided.add(new Decision(
                        transaction.id(), outcome == Outcome.FORGOTTEN && !mayBeLost ? Outcome.ABORTED : outcome));
            }
        }
        if (!decided.isEmpty()) {
            follower.apply(decided);
        }
        follower.watch();
        for (OpenTransaction transaction : batch) {
            requireNonNull(pending.remove(transaction)).forEach(reply -> reply.ok(Done.DONE));
        }
    }

    private void failWaiting(Failure failure) {
        List<Reply<Done>> waiting =
                pending.values().stream().flatMap(List::stream).toList();
        pending.values().forEach(List::clear);
        waiting.forEach(reply -> reply.fail(failure));
    }
}
