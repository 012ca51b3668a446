package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;

/** Applies an operator's decisions to drain a node, to use it again, and to remove it. */
final class Drains {
    private final Nodes nodes;
    private final Logs logs;
    private final Membership membership;

    Drains(Nodes nodes, Logs logs, Membership membership) {
        this.nodes = nodes;
        this.logs = logs;
        this.membership = membership;
    }

    Done apply(Command.Drain command) {
        int nodeId = command.request().nodeId();
        ChangeNode.Action action = command.request().action();
        if (!nodes.contains(nodeId)) {
            if (action == ChangeNode.Action.REMOVE && nodes.wasRemoved(nodeId)) {
                return Done.DONE;
            }
            throw new Refused(ErrorCode.INVALID_REQUEST, "The cluster has no node " + nodeId + ".");
        }
        Node node = nodes.get(nodeId);
        if (action == ChangeNode.Action.REMOVE) {
            remove(node, command.voter());
        } else if (node.draining != (action == ChangeNode.Action.DRAIN)) {
            if (!node.draining) {
                requireSuccessors(node);
            }
            node.draining = !node.draining;
            membership.onChanged(node);
        }
        return Done.DONE;
    }

    private void requireSuccessors(Node node) {
        String subject = "Node " + node.id() + " cannot be drained: ";
        int backups = nodes.staying(Role.BACKUP).size() - 1;
        int replicas =
                logs.all().stream().mapToInt(log -> log.slot.replicas()).max().orElse(1);
        if (node.has(Role.BACKUP) && backups < replicas) {
            throw new Refused(
                    ErrorCode.NOT_ENOUGH_BACKUPS,
                    subject + Words.count(backups, "backup") + " would remain, and the cluster's logs need " + replicas
                            + ". Add a node with the backup role first.");
        }
        int brokers = nodes.staying(Role.BROKER).size() - 1;
        if (node.has(Role.BROKER) && (brokers == 0 || logs.all().size() > brokers * Node.MAX_LOGS)) {
            throw new Refused(
                    ErrorCode.INVALID_REQUEST,
                    subject + (brokers == 0 ? "no broker would remain" : "the other brokers have no room for its logs")
                            + ". Add a node with the broker role first.");
        }
    }

    private void remove(Node node, boolean voter) {
        String subject = "Node " + node.id() + " cannot be removed: ";
        if (voter) {
            throw new Refused(
                    ErrorCode.INVALID_REQUEST, subject + "it is a coordinator, and the set of those cannot change.");
        }
        if (!node.draining) {
            throw new Refused(ErrorCode.INVALID_REQUEST, subject + "it has not been drained. Drain it first.");
        }
        int logCount = Math.max(node.logs.size(), node.homeLogs.size());
        if (logCount > 0 || !node.segments.isEmpty()) {
            throw new Refused(
                    ErrorCode.INVALID_REQUEST,
                    subject + "it still has " + Words.count(logCount, "log") + " and "
                            + Words.count(node.segments.size(), "replica") + ". Wait for the drain to finish.");
        }
        nodes.all().forEach(any -> any.watchVersion++);
        nodes.remove(node);
    }
}
