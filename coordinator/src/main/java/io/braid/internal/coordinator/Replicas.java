package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Applies repair's changes to the members of sealed segments. */
final class Replicas {
    private final Nodes nodes;
    private final Segments segments;

    Replicas(Nodes nodes, Segments segments) {
        this.nodes = nodes;
        this.segments = segments;
    }

    Done add(Command.AddReplica command) {
        Node target = nodes.running(command.target());
        Segment segment = segments.find(command.segmentId());
        if (segment == null || !segment.isSealed() || !target.takesReplicas()) {
            throw overtaken(command.segmentId());
        }
        segments.put(segment.withMember(target));
        return Done.DONE;
    }

    Done verify(Command.VerifyReplica command) {
        Node target = nodes.running(command.target());
        Segment segment = target.segments.get(command.segmentId());
        if (segment == null) {
            // The copy was made after its backup had lost its place, and perhaps after that one last took inventory.
            target.drops++;
            return Done.DONE;
        }
        if (!segment.isSealed() || segment.length() != command.length()) {
            throw overtaken(command.segmentId());
        }
        segments.put(trimmed(segment.withVerified(target)));
        return Done.DONE;
    }

    Done trim(Command.TrimReplicas command) {
        for (long segmentId : command.segmentIds()) {
            Segment segment = segments.find(segmentId);
            if (segment != null) {
                segments.put(trimmed(segment));
            }
        }
        return Done.DONE;
    }

    /** Once there are R copies, keeps only those: on sound nodes and distinct racks where there is a choice. */
    private static Segment trimmed(Segment segment) {
        if (!segment.hasSurplus()) {
            return segment;
        }
        List<Node> copies = new ArrayList<>(segment.copies());
        copies.removeIf(node -> node.draining);
        List<Node> kept = new ArrayList<>();
        while (kept.size() < segment.log().slot.replicas()) {
            Node best = Collections.min(
                    copies,
                    Comparator.<Node, Boolean>comparing(node -> !node.takesReplicas())
                            .thenComparing(node -> Racks.isShared(node, kept)));
            copies.remove(best);
            kept.add(best);
        }
        return segment.keeping(kept);
    }

    private static Refused overtaken(long segmentId) {
        return new Refused(ErrorCode.UNAVAILABLE, "Segment " + segmentId + " or its backup changed during repair.");
    }
}
