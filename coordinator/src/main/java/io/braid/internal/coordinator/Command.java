package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Register;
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
     * @param brokerIds stream after stream, the broker of each lane, or of each log where streams have their own
     * @param slots which of its broker's shared logs each lane uses; empty where streams have their own
     */
    record AddStreams(CreateStreams request, int[] brokerIds, int[] slots) implements Command {
        Slot slot(int i) {
            return Slot.of(brokerIds[i], request.spec(), slots.length == 0 ? Slot.UNSHARED : slots[i]);
        }
    }

    record RemoveStreams(DeleteStreams request) implements Command {}

    /**
     * Seals and allocates segments.
     *
     * @param placements the backups for as many new segments as may turn out to be missing
     */
    record Advance(AdvanceLog request, List<Placement> placements) implements Command {}

    record Placement(int[] backupIds) {}

    record Checkpoint(CommitCheckpoint request) implements Command {}
}
