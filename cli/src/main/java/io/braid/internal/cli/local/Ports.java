package io.braid.internal.cli.local;

import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.node.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;

/** Finds free ports on loopback. */
final class Ports {
    private static final int ATTEMPTS = 100;

    private Ports() {}

    static Layout pickFree(int nodes, int backups) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Layout layout = new Layout(nodes, backups, FreePorts.pick(1).get(0));
            if (layout.ports().allMatch(port -> obstacle(port) == null)) {
                return layout;
            }
        }
        throw new CommandException("Found no run of free ports on " + Layout.HOST + ". Name the first with --port.");
    }

    /** Checked before any node starts: one whose own port is free could join whichever cluster has the others. */
    static void requireFree(Layout layout, String fix) {
        layout.ports().forEach(port -> {
            String obstacle = obstacle(port);
            if (obstacle != null) {
                throw new CommandException(
                        "Cannot listen on " + Layout.HOST + ":" + port + ": " + obstacle + ". " + fix);
            }
        });
    }

    private static @Nullable String obstacle(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(Layout.HOST)[0], port));
            return null;
        } catch (IOException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
