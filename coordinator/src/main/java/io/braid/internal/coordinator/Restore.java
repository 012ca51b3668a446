package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;

/** One attempt to give a backup a verified copy of a sealed segment. */
final class Restore {
    /** How the attempt ended. One of these is called, once. */
    interface Listener {
        void onRestored(int bytes);

        /** No member that is up has all of the segment. */
        void onShort(Command.Cut cut);

        void onFailed(Failure failure);
    }

    private final Segments segments;
    private final Proposals proposals;
    private final Connection connection;
    private final long segmentId;
    private final Node target;
    private final Run run;
    private final Listener listener;

    Restore(
            Segments segments,
            Proposals proposals,
            Connection connection,
            long segmentId,
            Node target,
            Listener listener) {
        this.segments = segments;
        this.proposals = proposals;
        this.connection = connection;
        this.segmentId = segmentId;
        this.target = target;
        this.run = target.run();
        this.listener = listener;
    }

    void start() {
        if (target.segments.containsKey(segmentId)) {
            copy();
        } else {
            // A backup deletes a replica that it is not named for, so it is named first.
            proposals.write(new Command.AddReplica(segmentId, run), Reply.of(done -> copy(), listener::onFailed));
        }
    }

    private void copy() {
        Segment segment = segments.find(segmentId);
        if (segment == null) {
            listener.onFailed(ErrorCode.UNAVAILABLE.because("Segment " + segmentId + " has been dropped."));
            return;
        }
        int length = segment.length();
        List<Node> up = Nodes.up(segment.sources());
        List<Run> asked = up.stream().map(Node::run).toList();
        List<NodeAddress> sources = up.stream()
                .filter(member -> !member.equals(target))
                .map(Node::address)
                .toList();
        connection.call(
                new RestoreReplica(segment.log().id, segmentId, length, sources),
                result -> {
                    if (result.intactBytes() < length) {
                        listener.onShort(new Command.Cut(segmentId, length, Math.max(0, result.intactBytes()), asked));
                    } else {
                        proposals.write(
                                new Command.VerifyReplica(segmentId, run, length),
                                Reply.of(done -> listener.onRestored(length), listener::onFailed));
                    }
                },
                listener::onFailed);
    }
}
