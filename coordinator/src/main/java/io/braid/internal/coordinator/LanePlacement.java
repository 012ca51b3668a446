package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Chooses the broker and log for each lane of new streams. Load is the number of lanes. */
final class LanePlacement {
    private final Nodes nodes;

    /** Lanes of commands that are not applied yet, without which concurrent requests would all choose alike. */
    private final Map<Slot, Integer> reserved = new LinkedHashMap<>();

    /** A broker, or a slot on one, while a plan adds to its load. */
    private static class Bin {
        static final Comparator<Bin> EMPTIEST =
                Comparator.<Bin>comparingLong(bin -> bin.lanes).thenComparingInt(bin -> bin.id);

        final int id;
        long lanes;

        Bin(int id, long lanes) {
            this.id = id;
            this.lanes = lanes;
        }
    }

    private static final class BrokerBin extends Bin {
        final Queue<Bin> slots = new PriorityQueue<>(EMPTIEST);
        int roomForLogs;

        BrokerBin(Node broker) {
            super(
                    broker.id(),
                    broker.homeLogs.values().stream()
                            .mapToLong(log -> log.lanes.count)
                            .sum());
            roomForLogs = Node.MAX_LOGS - broker.homeLogs.size();
        }

        int addSharedLane() {
            Bin slot = slots.remove();
            slot.lanes++;
            slots.add(slot);
            lanes++;
            return slot.id;
        }
    }

    LanePlacement(Nodes nodes) {
        this.nodes = nodes;
    }

    /** Each stream goes round the brokers, emptiest first, and comes back to one only when it has used them all. */
    Command.AddStreams plan(CreateStreams request, int newStreams) {
        StreamSpec spec = request.spec();
        boolean shared = spec.virtualLogs() == 0;
        int perStream = shared ? spec.lanes() : spec.virtualLogs();
        int[] brokerIds = new int[newStreams * perStream];
        int[] slots = new int[shared ? brokerIds.length : 0];
        Queue<BrokerBin> unused = new PriorityQueue<>(Bin.EMPTIEST);
        List<BrokerBin> used = candidates(spec);
        for (int i = 0; i < brokerIds.length; i++) {
            if (i % perStream == 0 || unused.isEmpty()) {
                used.removeIf(broker -> shared ? broker.slots.isEmpty() : broker.roomForLogs <= 0);
                unused.addAll(used);
                used.clear();
            }
            BrokerBin broker = unused.poll();
            if (broker == null) {
                throw new Refused(ErrorCode.LIMIT_EXCEEDED, Node.TOO_MANY_LOGS);
            }
            used.add(broker);
            brokerIds[i] = broker.id;
            if (shared) {
                slots[i] = broker.addSharedLane();
            } else {
                broker.lanes += spec.lanes() / perStream;
                broker.roomForLogs--;
            }
        }
        return new Command.AddStreams(request, brokerIds, slots);
    }

    /** Counts the command's lanes as load until the reply that this returns is used. */
    <R> Reply<R> reserve(Command.AddStreams command, Reply<R> reply) {
        changeReserved(command, 1);
        return Reply.of(
                response -> {
                    changeReserved(command, -1);
                    reply.ok(response);
                },
                failure -> {
                    changeReserved(command, -1);
                    reply.fail(failure);
                });
    }

    private void changeReserved(Command.AddStreams command, int sign) {
        StreamSpec spec = command.request().spec();
        int lanesEach = spec.virtualLogs() == 0 ? 1 : spec.lanes() / spec.virtualLogs();
        for (int i = 0; i < command.brokerIds().length; i++) {
            reserved.merge(command.slot(i), sign * lanesEach, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    private List<BrokerBin> candidates(StreamSpec spec) {
        List<Node> brokers = nodes.staying(Role.BROKER);
        List<Node> up = nodes.takingLogs();
        Map<Integer, Long> reservedByBroker = new HashMap<>();
        reserved.forEach((slot, lanes) -> reservedByBroker.merge(slot.brokerId(), (long) lanes, Long::sum));
        List<BrokerBin> bins = new ArrayList<>();
        for (Node broker : up.isEmpty() ? brokers : up) {
            BrokerBin bin = new BrokerBin(broker);
            bin.lanes += reservedByBroker.getOrDefault(broker.id(), 0L);
            int roomForLogs = bin.roomForLogs;
            for (int index = 0; index < broker.registration.sharedLogs(); index++) {
                Slot slot = Slot.of(broker.id(), spec, index);
                Log log = broker.sharedLogs.get(slot);
                if (log != null || roomForLogs-- > 0) {
                    bin.slots.add(new Bin(
                            index, (long) reserved.getOrDefault(slot, 0) + (log == null ? 0 : log.lanes.count)));
                }
            }
            bins.add(bin);
        }
        return bins;
    }
}
