package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import java.util.List;
import java.util.Locale;

/** Applies what happens to nodes, with all that follows from it for logs and open segments. */
final class Membership {
    private final Counters counters;
    private final Nodes nodes;
    private final Logs logs;
    private final Segments segments;

    Membership(Counters counters, Nodes nodes, Logs logs, Segments segments) {
        this.counters = counters;
        this.nodes = nodes;
        this.logs = logs;
        this.segments = segments;
    }

    Register.Result register(Register request) {
        if (nodes.removed().stream()
                .anyMatch(node -> node.id() == request.nodeId()
                        && node.registration.directoryId().equals(request.directoryId()))) {
            throw new Refused(
                    ErrorCode.WRONG_DIRECTORY,
                    "Node " + request.nodeId() + " was removed from the cluster. To add it again, start it with an"
                            + " empty data folder.");
        }
        if (!nodes.contains(request.nodeId())) {
            return admit(request);
        }
        Node node = nodes.get(request.nodeId());
        if (node.isRivalledBy(request)) {
            throw new Refused(
                    ErrorCode.WRONG_DIRECTORY,
                    "Node " + node.id() + " is running at " + node.registration.address()
                            + " with another data folder. Stop it first, or give this one a node id that has not been"
                            + " used.");
        }
        if (!node.registration.directoryId().equals(request.directoryId())) {
            restart(node, request, Register.Loss.ANYTHING);
        } else if (node.registration.incarnation() != request.incarnation()) {
            restart(node, request, request.loss());
        } else {
            change(node, false, node.leaving);
        }
        return node.watermarks;
    }

    Done markDown(Run run) {
        Node node = nodes.running(run);
        change(node, true, node.leaving);
        return Done.DONE;
    }

    Done leave(Run run) {
        Node node = nodes.running(run);
        change(node, node.down, true);
        return Done.DONE;
    }

    Done report(Command.Report report) {
        Node node = nodes.running(report.run());
        if (node.down || node.diskFailing != report.diskFailing() || node.diskFull != report.diskFull()) {
            node.down = false;
            node.diskFailing = report.diskFailing();
            node.diskFull = report.diskFull();
            onChanged(node);
        }
        for (long segmentId : report.damagedSegments()) {
            Segment segment = node.segments.get(segmentId);
            if (segment != null && segment.isSealed()) {
                segments.put(segment.withUnverified(node));
            } else if (segment != null && segment.isDraft()) {
                segments.drop(segment);
            } else if (segment != null && segmentId > segment.log().retireThrough) {
                segment.log().retire();
            }
        }
        return Done.DONE;
    }

    /** Whether a report that its replica of the segment is damaged would change anything. */
    static boolean isTrusted(Node node, long segmentId) {
        Segment segment = node.segments.get(segmentId);
        return segment != null
                && (segment.isSealed()
                        ? segment.verified().contains(node)
                        : segment.isDraft() || segmentId > segment.log().retireThrough);
    }

    private Register.Result admit(Register request) {
        if (nodes.all().size() >= Nodes.MAX_NODES) {
            throw new Refused(ErrorCode.LIMIT_EXCEEDED, "A cluster may have " + Nodes.MAX_NODES + " nodes.");
        }
        Node node = new Node(request, 0);
        // A broker may yet report a sync by the node that had this id before.
        Register.Loss loss = nodes.wasRemoved(node.id()) ? Register.Loss.ANYTHING : request.loss();
        nodes.put(node);
        lose(node, loss);
        onChanged(node);
        return node.watermarks;
    }

    private void restart(Node node, Register request, Register.Loss loss) {
        requireKept(request, Role.BROKER, node.homeLogs.size(), "virtual logs");
        requireKept(request, Role.BACKUP, node.segments.size(), "replicas");
        node.registration = request;
        node.down = false;
        node.leaving = false;
        node.diskFailing = false;
        node.logs.values().forEach(Log::raiseEpoch);
        lose(node, loss);
        logs.retireOpenOn(node);
        onChanged(node);
    }

    private void lose(Node node, Register.Loss loss) {
        if (loss != Register.Loss.NOTHING) {
            logs.dropDraftsOn(node);
        }
        if (loss == Register.Loss.UNSYNCED) {
            node.watermarks = new Register.Result(counters.lastSegmentId, node.watermarks.lostAnythingThrough());
        } else if (loss == Register.Loss.ANYTHING) {
            node.watermarks = new Register.Result(counters.lastSegmentId, counters.lastSegmentId);
            List.copyOf(node.segments.values()).forEach(segment -> segments.put(segment.withUnverified(node)));
        }
    }

    private void change(Node node, boolean down, boolean leaving) {
        if (node.down != down || node.leaving != leaving) {
            node.down = down;
            node.leaving = leaving;
            onChanged(node);
        }
    }

    void onChanged(Node node) {
        if (node.takesReplicas()) {
            logs.poorlySpread().forEach(Log::retire);
        } else {
            logs.retireOpenOn(node);
        }
        if (!node.isSoundBackup()) {
            logs.dropDraftsOn(node);
        }
        logs.refreshFull();
        logs.moveStranded();
        nodes.all().forEach(other -> other.watchVersion++);
    }

    private static void requireKept(Register request, Role role, long held, String what) {
        if (held > 0 && !request.roles().contains(role)) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    "Node " + request.nodeId() + " cannot drop its "
                            + role.name().toLowerCase(Locale.ROOT) + " role, because it still holds " + what + " ("
                            + held + "). Start it with that role.");
        }
    }
}
