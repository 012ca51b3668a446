package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.Decision.Outcome;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EndTransaction.Action;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.TransactionId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the replicated state answers to late, repeated and crossing requests. */
class TransactionsTest {
    private final ClusterState state = new ClusterState();
    private Log log;
    private long producerId;

    @BeforeEach
    void claimAnId() {
        state.apply(new Command.RegisterNode(Requests.register(0, 1)));
        log = state.logs.in(Slot.of(0, new StreamSpec(1, 1, 1, Durability.REPLICATED, 0, 1000, 1), 0));
        producerId = claim("job-0");
    }

    @Test
    void aDecisionIsKeptUntilTheLogConfirmsIt() {
        assertThat(enlist(1)).isEqualTo(Outcome.UNDECIDED);
        end(1, Action.COMMIT);
        end(2, Action.ABORT);

        assertThat(enlist(1)).isEqualTo(Outcome.COMMITTED);
        state.apply(new Command.Confirm(new ConfirmDecisions(
                log.id, log.epoch, log.decisions.pageAfter(0).version())));
        assertThat(enlist(1)).isEqualTo(Outcome.FORGOTTEN);
        assertThat(log.decisions.pageAfter(0).more()).isFalse();
    }

    @Test
    void aLateEndOrWriteDoesNotTouchTheNextTransaction() {
        end(1, Action.ABORT);
        enlist(2);

        assertThat(errorOf(end(1, Action.COMMIT))).isEqualTo(ErrorCode.TRANSACTION_ABORTED);
        assertThat(end(1, Action.ABORT)).isEqualTo(new EndTransaction.Result(0));
        assertThat(enlist(1)).isEqualTo(Outcome.ABORTED);
        assertThat(enlist(2)).isEqualTo(Outcome.UNDECIDED);
    }

    @Test
    void aFencedProducerStillLearnsThatItsCommitWentThrough() {
        end(1, Action.COMMIT);
        claim("job-0");

        assertThat(end(1, Action.COMMIT)).isEqualTo(new EndTransaction.Result(0));
        assertThat(errorOf(end(2, Action.COMMIT))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(enlist(2)).isEqualTo(Outcome.FENCED);
    }

    @Test
    void aLongLivedProducerIsNotForgottenAsSoonAsItIsFenced() {
        IntStream.range(1, Transactors.MAX_TRANSACTORS).forEach(i -> claim("short-lived"));
        EndTransaction commit = new EndTransaction(new TransactionId(producerId, 1), Action.COMMIT, "");
        state.apply(new Command.End(commit, 1));
        claim("job-0");

        assertThat(state.apply(new Command.End(commit, 2))).isEqualTo(new EndTransaction.Result(0));
    }

    @Test
    void lateCopiesOfAClaimOrOfAnAbortByPrefixSpareNewerProducers() {
        Command oldClaim = new Command.Claim(new ClaimTransactionalId("job-0", producerId, 1000), 0);
        Command oldAbort = new Command.AbortAll(new AbortTransactions("job-", newProducerId()));
        state.apply(oldAbort);
        assertThat(errorOf(state.apply(oldClaim))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        producerId = claim("job-0");
        end(1, Action.PREPARE);

        assertThat(errorOf(state.apply(oldClaim))).isEqualTo(ErrorCode.PRODUCER_FENCED);
        assertThat(state.apply(oldAbort)).isEqualTo(new AbortTransactions.Result(0));
        assertThat(enlist(2)).isEqualTo(Outcome.UNDECIDED);
    }

    @Test
    void aPreparedTransactionOutlivesItsTimeOutAndItsProducer() {
        enlist(1);
        end(1, Action.PREPARE);
        enlist(2);
        Command expire = new Command.Expire(new long[] {producerId}, 2 * Transactors.IDLE_MILLIS);
        state.apply(expire);
        assertThat(enlist(2)).isEqualTo(Outcome.TIMED_OUT);
        state.apply(expire);

        assertThat(state.transactors.all()).isEmpty();
        assertThat(enlist(1)).isEqualTo(Outcome.UNDECIDED);
        assertThat(decide(1, true)).isEqualTo(Done.DONE);
        assertThat(enlist(1)).isEqualTo(Outcome.COMMITTED);
    }

    @Test
    void anAbortThatIsNoLongerRememberedNeverPassesForACommit() {
        for (int serial = 1; serial <= Transactions.REMEMBERED_ABORTS + 1; serial++) {
            end(serial, Action.PREPARE);
            decide(serial, false);
        }

        assertThat(errorOf(decide(1, true))).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
        assertThat(errorOf(decide(2, true))).isEqualTo(ErrorCode.TRANSACTION_ABORTED);
        assertThat(errorOf(decide(1L << 40, true))).isEqualTo(ErrorCode.INVALID_REQUEST);
    }

    @Test
    void producersAndPreparedTransactionsHaveLimits() {
        for (int i = 1; i <= Transactions.MAX_PREPARED; i++) {
            end(i, Action.PREPARE);
        }
        assertThat(errorOf(end(Transactions.MAX_PREPARED + 1, Action.PREPARE))).isEqualTo(ErrorCode.LIMIT_EXCEEDED);

        IntStream.range(1, Transactors.MAX_TRANSACTORS).forEach(i -> claim("job-" + i));
        Command oneMore = new Command.Claim(new ClaimTransactionalId("another", newProducerId(), 1000), 0);
        assertThat(errorOf(state.apply(oneMore))).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
        claim("job-1");
        assertThat(state.transactors.all().size()).isEqualTo(Transactors.MAX_TRANSACTORS);
    }

    private long newProducerId() {
        return ((NewProducer.Result) state.apply(new Command.AllocateProducerId())).producerId();
    }

    private long claim(String name) {
        long id = newProducerId();
        assertThat(state.apply(new Command.Claim(new ClaimTransactionalId(name, id, 1000), 0)))
                .isEqualTo(Done.DONE);
        return id;
    }

    private Outcome enlist(long number) {
        EnlistLog request = new EnlistLog(log.id, log.epoch, List.of(new TransactionId(producerId, number)));
        return ((EnlistLog.Result) state.apply(new Command.Enlist(request, 0)))
                .decisions()
                .get(0)
                .outcome();
    }

    private Object end(long number, Action action) {
        return state.apply(new Command.End(new EndTransaction(new TransactionId(producerId, number), action, ""), 0));
    }

    private Object decide(long serial, boolean commit) {
        return state.apply(new Command.Decide(new DecidePrepared(serial, commit)));
    }

    private static ErrorCode errorOf(Object outcome) {
        return ((Failure) outcome).error();
    }
}
