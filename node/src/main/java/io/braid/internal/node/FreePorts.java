package io.braid.internal.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Finds loopback ports for a cluster on one machine. */
public final class FreePorts {
    /** Below the range that systems give to outgoing connections, so a port is still free when its node restarts. */
    private static final int FIRST = 10_000;

    private static final int END = 32_000;
    private static final int MAX_TRIES = 10_000;

    private FreePorts() {}

    public static List<Integer> pick(int count) {
        Set<Integer> ports = new LinkedHashSet<>();
        for (int tries = 0; ports.size() < count; tries++) {
            if (tries == MAX_TRIES) {
                throw new NodeException("Found no " + count + " free ports between " + FIRST + " and " + END + ".");
            }
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (isFree(port)) {
                ports.add(port);
            }
        }
        return List.copyOf(ports);
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
