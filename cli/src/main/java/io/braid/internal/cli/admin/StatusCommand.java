package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.client.RepairProgress;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.ClusterJson;
import io.braid.internal.node.view.Json;
import io.braid.internal.protocol.Units;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        header = "Show the nodes, what is wrong, and how far repair has got.",
        description = "It exits with 0 only when the cluster is healthy and fully replicated."
                + " The JSON also has each node's metrics.")
final class StatusCommand extends AdminCommand {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    @Mixin
    JsonOption json = new JsonOption();

    StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        ClusterStatus status = admin.withTimeout(TIMEOUT).clusterStatus();
        try {
            out.println(json.isWanted() ? Json.format(ClusterJson.of(status)) : text(status));
        } catch (Output.ClosedException e) {
            // The exit code must tell the truth even when nobody reads the listing.
            requireHealthy(status);
            throw e;
        }
        requireHealthy(status);
    }

    private static void requireHealthy(ClusterStatus status) {
        if (!status.isHealthy()) {
            throw new CommandException(Words.list(
                    "The cluster has " + Words.count(status.problems().size(), "problem"), status.problems()));
        }
    }

    private static String text(ClusterStatus status) {
        Table nodes = new Table()
                .row(
                        "NODE",
                        "ADDRESS",
                        "STATE",
                        "ROLES",
                        "RACK",
                        "VIRTUAL LOGS",
                        "LANES",
                        "WRITES",
                        "REPLICAS",
                        "FREE DISK");
        for (NodeStatus node : status.nodes()) {
            nodes.row(
                    node.id(),
                    node.address(),
                    (node.isUp() ? "up" : "down") + drain(node),
                    String.join(",", node.roles()),
                    node.rack().isEmpty() ? "-" : node.rack(),
                    node.virtualLogs(),
                    node.lanes(),
                    Units.formatBytes(node.bytesPerSecond()) + "/s",
                    node.replicas(),
                    node.roles().contains("backup") ? Units.formatBytes(node.freeBytes()) : "-");
        }
        return "Cluster " + status.clusterId() + " is " + (status.isHealthy() ? "healthy" : "not healthy") + ". It has "
                + Words.count(status.streams(), "stream") + " in " + Words.count(status.virtualLogs(), "virtual log")
                + ", and node " + status.leaderId() + " leads.\n\n" + nodes + text(status.repair())
                + transactions(status)
                + notices(status.notices());
    }

    private static String drain(NodeStatus node) {
        if (!node.isDraining()) {
            return "";
        }
        return node.virtualLogs() == 0 && node.replicas() == 0 ? ",drained" : ",draining";
    }

    private static String text(RepairProgress repair) {
        return repair.segmentsLeft() == 0
                ? ""
                : "\n\nRepair has " + Words.count(repair.segmentsLeft(), "segment") + " left: "
                        + Units.formatBytes(repair.bytesDone()) + " done, " + Units.formatBytes(repair.bytesLeft())
                        + " to go.";
    }

    private static String transactions(ClusterStatus status) {
        return status.oldestTransaction()
                .map(oldest -> "\n\nReaders wait for " + Words.count(status.transactions(), "transaction")
                        + ". The oldest, of '" + oldest.transactionalId() + "', is "
                        + ClusterJson.state(oldest)
                        + " and " + Words.age(oldest.age()) + " old.")
                .orElse("");
    }

    private static String notices(List<String> notices) {
        return notices.isEmpty() ? "" : "\n\n" + Words.list("Notices", notices);
    }
}
