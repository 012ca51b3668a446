package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a voter keeps its Raft log and finds its peers.
 *
 * @param clusterId a UUID, which is the id of the Raft group
 * @param voters the Raft address of every voter, this one included, by node id
 * @param listenHost the interface on which to open this voter's port
 */
public record RatisConfig(
        String clusterId,
        int nodeId,
        Map<Integer, Address> voters,
        String listenHost,
        Path directory,
        RaftGuard guard) {
    public RatisConfig {
        if (!voters.containsKey(nodeId)) {
            throw new IllegalArgumentException("Node " + nodeId + " is not among the voters " + voters.keySet() + ".");
        }
        voters = Collections.unmodifiableMap(new TreeMap<>(voters));
        // Ratis sends a snapshot's relative path to a follower unchanged, where it would mean another file.
        directory = directory.toAbsolutePath().normalize();
    }

    /** Whether Ratis has run in the directory, and its record of terms and votes is still there. */
    public boolean hasLog() {
        return Files.exists(directory.resolve(clusterId).resolve("current").resolve("raft-meta"));
    }

    int port() {
        return requireNonNull(voters.get(nodeId)).port();
    }
}
