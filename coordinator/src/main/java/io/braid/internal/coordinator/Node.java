package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A registered node, and what has been placed on it. */
final class Node {
    static final int MAX_LOGS = 1024;
    static final String TOO_MANY_LOGS = "That needs more than the " + MAX_LOGS
            + " virtual logs that a broker may have. Ask for fewer, delete streams with"
            + " their own, or add brokers.";

    /** Its own logs together with those that it has taken over. */
    static final int MAX_OWNED_LOGS = 4 * MAX_LOGS;

    /** The logs that it owns now. */
    final NavigableMap<Integer, Log> logs = new TreeMap<>();

    /** The logs that belong here, whoever owns them. */
    final NavigableMap<Integer, Log> homeLogs = new TreeMap<>();

    /** Those of {@link #homeLogs} that streams share. */
    final Map<Slot, Log> sharedLogs = new HashMap<>();

    /** The segments that name it as a replica. */
    final NavigableMap<Long, Segment> segments = new TreeMap<>();

    Register registration;

    /** The version of this node's answer to {@link io.braid.internal.protocol.message.WatchLogs}. */
    long watchVersion;

    boolean down;
    boolean leaving;
    boolean diskFailing;

    /** Whether an operator wants it emptied. Unlike leaving, this outlasts its run. */
    boolean draining;

    /** It is then down, draining and without roles, so that a command which still names it gives it nothing. */
    boolean removed;

    /** Whether its disk has only the reserve left. */
    boolean diskFull;

    /** How many sealed replicas have ever been taken from it. */
    long drops;

    Register.Result watermarks = new Register.Result(0, 0);
    int openReplicas;

    Node(Register registration, long watchVersion) {
        this.registration = registration;
        this.watchVersion = watchVersion;
    }

    int id() {
        return registration.nodeId();
    }

    Run run() {
        return new Run(id(), registration.incarnation());
    }

    boolean has(Role role) {
        return !removed && registration.roles().contains(role);
    }

    boolean takesLogs() {
        return has(Role.BROKER) && !down && !leaving && !draining;
    }

    boolean takesReplicas() {
        return isSoundBackup() && !diskFull;
    }

    /** Whether it takes replicas, or would if it had room. Its reserve is then open to drafts and to full logs. */
    boolean isSoundBackup() {
        return has(Role.BACKUP) && !down && !leaving && !draining && !diskFailing;
    }

    /** Whether {@code request} claims this node's id for another folder, while the node may be running beside it. */
    boolean isRivalledBy(Register request) {
        return !down
                && !registration.directoryId().equals(request.directoryId())
                && !registration.address().equals(request.address());
    }

    NodeAddress address() {
        return new NodeAddress(id(), registration.address());
    }
}
