package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Progress;
import io.braid.internal.cli.terminal.Terminal;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drain",
        header = "Move a node's virtual logs and replicas to the others, and wait until it is empty.",
        description = "The drain goes on when this command is interrupted. Run it again to wait again.",
        sortOptions = false)
final class DrainCommand extends AdminCommand {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final int STUCK_LOOKS = 80;

    @Parameters(paramLabel = "NODE", description = "The node's id, as 'braid cluster status' shows it.")
    int nodeId;

    @Option(names = "--no-wait", description = "Start the drain and return.")
    boolean noWait;

    @Option(names = "--cancel", description = "End the drain, so that the node takes a share again.")
    boolean cancel;

    private volatile String progressLine = "";
    private int lastReplicas;
    private int stuckLooks;

    DrainCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        if (cancel) {
            admin.resumeNode(nodeId);
            out.println("Node " + nodeId + " is not draining, and takes a share again.");
            return;
        }
        admin.drainNode(nodeId);
        if (noWait) {
            out.println("Node " + nodeId + " is draining. 'braid cluster status' shows how far it has got.");
            return;
        }
        NodeStatus node;
        try (Progress progress = new Progress(terminal, () -> progressLine)) {
            for (node = look(admin); node.virtualLogs() > 0 || node.replicas() > 0; node = look(admin)) {
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
        out.println("Node " + nodeId + " is empty. "
                + (node.roles().contains("coordinator")
                        ? "It goes on as a coordinator."
                        : "'braid cluster remove " + nodeId + "' takes it out of the cluster."));
    }

    private NodeStatus look(Admin admin) {
        ClusterStatus status = admin.clusterStatus();
        NodeStatus node = status.nodes().stream()
                .filter(each -> each.id() == nodeId && each.isDraining())
                .findFirst()
                .orElseThrow(() -> new CommandException("Node " + nodeId + " is no longer draining: another command"
                        + " has cancelled the drain, or removed the node. See 'braid cluster status'."));
        stuckLooks = node.replicas() == lastReplicas ? stuckLooks + 1 : 0;
        lastReplicas = node.replicas();
        if (stuckLooks == STUCK_LOOKS && !status.isHealthy()) {
            terminal.err().println(Words.list("The drain is held up", status.problems()));
        }
        // The blanks cover a longer line before this one.
        progressLine = "Node " + nodeId + " has " + Words.count(node.virtualLogs(), "virtual log") + " and "
                + Words.count(node.replicas(), "replica") + " left.    ";
        return node;
    }
}
