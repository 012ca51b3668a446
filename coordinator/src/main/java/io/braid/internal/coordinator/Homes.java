package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import java.util.Comparator;
import java.util.List;

/** Applies changes to where logs belong. */
final class Homes {
    private final Nodes nodes;
    private final Logs logs;

    Homes(Nodes nodes, Logs logs) {
        this.nodes = nodes;
        this.logs = logs;
    }

    Done open(Slot slot) {
        if (!nodes.get(slot.brokerId()).sharedLogs.containsKey(slot)) {
            requireRoom(slot);
            logs.in(slot).broker.watchVersion++;
        }
        return Done.DONE;
    }

    Done rehome(Command.Rehome command) {
        Log log = logs.owned(command.logId(), command.epoch());
        settle(log, requireRoom(command.slot()), command.slot().index());
        return Done.DONE;
    }

    /** Gives the logs of draining brokers new homes: with their present owners if possible, to save a recovery. */
    static void leaveDraining(Nodes nodes) {
        List<Node> brokers = nodes.takingLogs();
        for (Node node : nodes.all()) {
            for (Log log : node.draining ? List.copyOf(node.homeLogs.values()) : List.<Log>of()) {
                brokers.stream()
                        .filter(Homes::hasRoom)
                        .min(Comparator.<Node, Boolean>comparing(broker -> !broker.equals(log.broker))
                                .thenComparingInt(broker -> broker.homeLogs.size()))
                        .ifPresent(home -> settle(log, home, 0));
            }
        }
    }

    private Node requireRoom(Slot slot) {
        Node broker = nodes.get(slot.brokerId());
        if (!broker.takesLogs() || !hasRoom(broker)) {
            throw new Refused(ErrorCode.UNAVAILABLE, "Node " + broker.id() + " takes no more logs now.");
        }
        return broker;
    }

    private static boolean hasRoom(Node broker) {
        return broker.homeLogs.size() < Node.MAX_LOGS;
    }

    /**
     * A shared log takes the first free index from {@code firstIndex}. One beyond the broker's own gets no new lanes.
     */
    private static void settle(Log log, Node home, int firstIndex) {
        log.home.homeLogs.remove(log.id);
        log.home.sharedLogs.remove(log.slot);
        Slot slot = log.slot.at(home.id(), log.slot.isShared() ? Math.max(0, firstIndex) : Slot.UNSHARED);
        while (home.sharedLogs.containsKey(slot)) {
            slot = slot.at(home.id(), slot.index() + 1);
        }
        log.slot = slot;
        log.home = home;
        home.homeLogs.put(log.id, log);
        if (slot.isShared()) {
            home.sharedLogs.put(slot, log);
        }
        if (!log.broker.equals(home)) {
            log.moveTo(home);
        }
    }
}
