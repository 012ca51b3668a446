package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Decisions;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.WatchDecisions;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Brings the coordinator's decisions into a log. They are facts, so readers get their effect at once. The coordinator
 * may forget one only when its entry is synced: a transaction that is found open after that would count as aborted.
 */
public final class DecisionFollower {
    private static final int WAIT_MILLIS = 5000;
    private static final int CATCH_UP_MILLIS = 1000;

    private final Tenure tenure;
    private final OpenTransactions transactions;
    private final VirtualLog log;
    private final EntryChecksum checksum = new EntryChecksum();
    private final Backoff watchBackoff;
    private final Backoff confirmBackoff;
    private final Set<Reply<Done>> catchingUp = new LinkedHashSet<>();
    private long version;
    private long confirmedVersion;
    private boolean watching;
    private boolean confirming;

    public DecisionFollower(Tenure tenure, OpenTransactions transactions, VirtualLog log) {
        this.tenure = tenure;
        this.transactions = transactions;
        this.log = log;
        this.watchBackoff = tenure.newBackoff();
        this.confirmBackoff = tenure.newBackoff();
        tenure.onEnd(() -> catchingUp.forEach(reply -> reply.fail(Tenure.notOwner(tenure.logId()))));
    }

    /**
     * Replies once the decisions made before this call have been applied, so that whoever has committed finds its
     * records before the lanes' ends. Without an answer from the coordinator it goes on with what is known.
     */
    public void catchUp(Reply<Done> reply) {
        if (transactions.all().isEmpty()) {
            reply.ok(Done.DONE);
            return;
        }
        catchingUp.add(reply);
        Runnable goOn = () -> {
            if (catchingUp.remove(reply)) {
                reply.ok(Done.DONE);
            }
        };
        tenure.schedule(CATCH_UP_MILLIS, goOn);
        tenure.coordinator()
                .call(
                        request(0),
                        page -> {
                            take(page);
                            goOn.run();
                        },
                        failure -> goOn.run());
    }

    /** Asks for as long as the log may be enlisted in anything. An earlier owner may have enlisted it. */
    void watch() {
        if (!watching) {
            watching = true;
            ask(0);
        }
    }

    /** Records and applies decisions. */
    void apply(List<Decision> decisions) {
        log.appendEntry(new Decisions(decisions).toEntry(tenure.core().loop().allocator(), checksum));
        decisions.forEach(transactions::apply);
    }

    private void ask(int waitMillis) {
        tenure.coordinator()
                .call(
                        request(waitMillis),
                        page -> {
                            watchBackoff.reset();
                            take(page);
                            // Asking on also tells the coordinator that the log has heard.
                            watching = page.more()
                                    || !page.decisions().isEmpty()
                                    || !transactions.all().isEmpty();
                            if (watching) {
                                ask(WAIT_MILLIS);
                            }
                        },
                        failure -> watchBackoff.retry(tenure.guard(() -> ask(0))));
    }

    private WatchDecisions request(int waitMillis) {
        return new WatchDecisions(tenure.logId(), tenure.epoch(), version, waitMillis);
    }

    private void take(WatchDecisions.Result page) {
        if (page.version() > version) {
            version = page.version();
            apply(page.decisions());
            confirm();
        }
    }

    private void confirm() {
        if (confirming || confirmedVersion == version) {
            return;
        }
        confirming = true;
        ConfirmDecisions request = new ConfirmDecisions(tenure.logId(), tenure.epoch(), version);
        Runnable again = tenure.guard(() -> {
            confirming = false;
            confirm();
        });
        Runnable onSynced = () -> tenure.insist(request, done -> {
            confirmedVersion = request.version();
            confirmBackoff.reset();
            again.run();
        });
        log.whenDurable(Reply.of(done -> log.whenSynced(onSynced), failure -> confirmBackoff.retry(again)));
    }
}
