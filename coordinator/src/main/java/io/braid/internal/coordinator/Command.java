package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.ConfirmDecisions;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EnlistLog;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.SwapSegments;
import java.util.Arrays;
import java.util.List;

/**
 * A request, together with what the leader decided about it. The state may change before it is applied, so applying
 * checks it again. These records are stored: see {@link io.braid.internal.protocol.wire.Wire} for how they may change.
 */
sealed interface Command {
    record RegisterNode(Register request) implements Command {}

    record AllocateProducerId() implements Command {}

    /**
     * Creates streams.
     *
     * @param request with the defaults of its spec filled in
     * @param brokerIds new stream after new stream, the broker of each lane, or of each log where streams have their
     *     own
     * @param slots which of its broker's shared logs each lane uses; empty where streams have their own
     */
    record AddStreams(CreateStreams request, int[] brokerIds, int[] slots) implements Command {
        Slot slot(int i) {
            return Slot.of(brokerIds[i], request.spec(), slots.length == 0 ? Slot.UNSHARED : slots[i]);
        }
    }

    record RemoveStreams(DeleteStreams request) implements Command {}

    /** Alters a stream. The arrays are as in {@link AddStreams}, for new lanes in shared logs. */
    record Alter(AlterStream request, int[] brokerIds, int[] slots) implements Command {}

    record Release(ReleaseLanes request) implements Command {}

    record RemoveSpans(DropSpans request) implements Command {}

    record AllocateDraft(NewDraft request, int[] backupIds) implements Command {}

    record Swap(SwapSegments request) implements Command {}

    record ChangeIndex(CommitIndex request) implements Command {}

    /** Drops index runs that cannot be read, unless a copy has come back. */
    record DropRuns(long[] segmentIds) implements Command {}

    /**
     * Seals and allocates segments.
     *
     * @param placements the backups for as many new segments as may turn out to be missing
     */
    record Advance(AdvanceLog request, List<Placement> placements) implements Command {}

    record Placement(int[] backupIds) {}

    record Checkpoint(CommitCheckpoint request) implements Command {}

    record MarkDown(Run run) implements Command {}

    /** What a heartbeat says that the state does not: the node is up, and this is how its disk and replicas are. */
    record Report(Run run, boolean diskFailing, long[] damagedSegments, boolean diskFull) implements Command {}

    record MarkLeaving(Run run) implements Command {}

    record RaiseEpoch(int logId, int epoch) implements Command {}

    record MoveHome(int logId, int epoch) implements Command {}

    /** Gives a log a new home. A shared log takes the next free index if that of {@code slot} is taken. */
    record Rehome(int logId, int epoch, Slot slot) implements Command {}

    /** Creates a shared log, unless it exists. */
    record OpenLog(Slot slot) implements Command {}

    /** Drains, resumes or removes a node. The state does not know whether it is a {@code voter}. */
    record Drain(ChangeNode request, boolean voter) implements Command {}

    record RetirePoorlySpread(int[] logIds) implements Command {}

    /** Makes a backup an unverified member of a sealed segment. */
    record AddReplica(long segmentId, Run target) implements Command {}

    record VerifyReplica(long segmentId, Run target, int length) implements Command {}

    record TrimReplicas(long[] segmentIds) implements Command {}

    /** Those that {@link TransactionChanges} applies. {@code nowMillis} is by the leader's clock. */
    sealed interface OfTransactions extends Command {}

    record Claim(ClaimTransactionalId request, long nowMillis) implements OfTransactions {}

    record Enlist(EnlistLog request, long nowMillis) implements OfTransactions {}

    record End(EndTransaction request, long nowMillis) implements OfTransactions {}

    record Decide(DecidePrepared request) implements OfTransactions {}

    record Confirm(ConfirmDecisions request) implements OfTransactions {}

    record AbortAll(AbortTransactions request) implements OfTransactions {}

    /** Times these producers' transactions out, or forgets idle ones, where that is due. */
    record Expire(long[] producerIds, long nowMillis) implements OfTransactions {}

    /** Those that {@link KafkaTransactions} applies. */
    sealed interface OfKafkaProducers extends Command {}

    record InitKafka(InitKafkaProducer request, long nowMillis) implements OfKafkaProducers {}

    record JoinKafka(JoinKafkaTransaction request, long nowMillis) implements OfKafkaProducers {}

    record EndKafka(EndKafkaTransaction request, long nowMillis) implements OfKafkaProducers {}

    record SetUser(ChangeUser request) implements Command {}

    /** Accepts a loss. */
    record WriteOff(List<Cut> cuts, List<Abandonment> abandonments) implements Command {}

    /** Shortens a sealed segment, because none of {@code asked} has its entry at {@code keptBytes}. */
    record Cut(long segmentId, int length, int keptBytes, List<Run> asked) {
        boolean fits(Segment segment) {
            return segment.isSealed()
                    && segment.length() == length
                    && segment.missingCopies() > 0
                    && segment.isUpOnlyOn(asked);
        }
    }

    /** Takes the replicas that are down from an open segment, so that no recovery waits for them. */
    record Abandonment(long segmentId, int[] upIds, int epoch) {
        boolean fits(Segment segment) {
            return !segment.isSealed()
                    && segment.log().epoch == epoch
                    && upIds.length < segment.members().size()
                    && Arrays.equals(upIds, Nodes.ids(Nodes.up(segment.members())));
        }
    }
}
