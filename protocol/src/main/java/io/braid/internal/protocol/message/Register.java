package io.braid.internal.protocol.message;

import io.braid.internal.protocol.runtime.Address;
import java.util.List;

/**
 * A node has started. The first time that the coordinator sees an incarnation, it raises the epoch of the node's logs.
 *
 * @param clusterId the one in the node's data folder
 * @param directoryId random, and fixed for the life of the data folder
 * @param incarnation random, and fixed for the life of the process
 * @param rack empty when none is named
 * @param sharedLogs how many logs the broker runs for each pair of replication factor and durability
 * @param expectedBackups how many backups this node was told that the cluster has
 * @param heapBytes bounds the lanes and streams that the node can hold
 * @param loss what the backup may have lost since it last registered; another folder than before has lost all
 * @param listeners those beside the main one, which is at {@code address}
 */
public record Register(
        String clusterId,
        int nodeId,
        String directoryId,
        long incarnation,
        Address address,
        String rack,
        List<Role> roles,
        int sharedLogs,
        int expectedBackups,
        long heapBytes,
        long freeBytes,
        Loss loss,
        List<ListenerAddress> listeners)
        implements Request<Register.Result> {
    /** A node that lacks the listener is reached at its main one. */
    public Address address(String listener) {
        return listeners.stream()
                .filter(each -> each.listener().equals(listener))
                .map(ListenerAddress::address)
                .findFirst()
                .orElse(address);
    }

    /** What a backup may have lost while it was not running. */
    public enum Loss {
        NOTHING,
        /** The machine stopped uncleanly. */
        UNSYNCED,
        /** Replicas or fences are gone. */
        ANYTHING
    }

    /**
     * The last segments that had been allocated when the node last registered with each kind of loss, or 0. What the
     * backup holds of those proves nothing about what it once confirmed.
     */
    public record Result(long lostUnsyncedThrough, long lostAnythingThrough) {}
}
