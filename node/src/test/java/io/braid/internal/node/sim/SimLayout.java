package io.braid.internal.node.sim;

import io.braid.internal.backup.BackupConfig;
import io.braid.internal.broker.core.BrokerConfig;
import io.braid.internal.kafka.cluster.KafkaConfig;
import io.braid.internal.node.NodePlan;
import io.braid.internal.node.placement.Adaptation;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.DoorLimits;
import io.braid.internal.protocol.runtime.Address;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The shape of a simulated cluster. Its sizes are tiny, so that a few records roll, evict and checkpoint. */
final class SimLayout {
    static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(3);
    static final Duration REPAIR_DELAY = Duration.ofSeconds(2);
    static final Duration SCRUB_INTERVAL = Duration.ofSeconds(8);
    static final Duration CLEANER_INTERVAL = Duration.ofMillis(250);
    static final Duration CLEANER_DEADLINE = Duration.ofSeconds(4);
    static final int RESPONSE_MEMORY_BYTES = 64 << 10;

    int brokers = 3;

    /** Processes that are only backups. With none, every broker's process has one. */
    int separateBackups;

    /** How many racks the nodes go round. With none, they name no rack. */
    int racks;

    long diskLimitBytes;
    Duration cleanerDeadline = CLEANER_DEADLINE;
    boolean autoBalance = true;

    /** With none, nothing changes cores. */
    Adaptation adaptation;

    int cores = 1;
    int sharedLogs = 1;
    int segmentMemoryBytes = 64 << 10;
    int groupBytes = 16 << 10;
    int virtualSegmentBytes = 32 << 10;
    int checkpointIntervalBytes = 24 << 10;
    int requestMemoryBytes = 256 << 10;

    static SimLayout random(Random random) {
        SimLayout layout = new SimLayout();
        layout.brokers = random.nextInt(1, 6);
        layout.separateBackups = random.nextInt(4) == 0 ? random.nextInt(1, 6) : 0;
        layout.cores = random.nextInt(1, 4);
        layout.sharedLogs = random.nextInt(1, 4);
        layout.segmentMemoryBytes = (8 << 10 << random.nextInt(5)) * layout.cores;
        layout.groupBytes = 1 << 10 << random.nextInt(6);
        layout.virtualSegmentBytes = 2 << 10 << random.nextInt(7);
        layout.checkpointIntervalBytes = 2 << 10 << random.nextInt(6);
        layout.requestMemoryBytes = 8 << 10 << random.nextInt(6);
        layout.racks = random.nextInt(3) == 0 ? random.nextInt(1, 4) : 0;
        return layout;
    }

    int nodes() {
        return brokers + separateBackups;
    }

    int backups() {
        return separateBackups > 0 ? separateBackups : brokers;
    }

    int voters() {
        return brokers < 3 ? 1 : 3;
    }

    static Address address(int nodeId) {
        return new Address("node" + nodeId, 7400);
    }

    static Address kafkaAddress(int nodeId) {
        return new Address("node" + nodeId, 9092);
    }

    NodePlan plan(int nodeId, String bootId) {
        Set<Role> roles = EnumSet.of(nodeId < brokers ? Role.BROKER : Role.BACKUP);
        if (separateBackups == 0) {
            roles.add(Role.BACKUP);
        }
        if (nodeId < voters()) {
            roles.add(Role.COORDINATOR);
        }
        return new NodePlan(
                nodeId,
                roles,
                racks == 0 ? "" : "rack" + nodeId % racks,
                address(nodeId),
                nodeId < brokers
                        ? List.of(new ListenerAddress(ListenerAddress.KAFKA, kafkaAddress(nodeId)))
                        : List.of(),
                IntStream.range(0, voters())
                        .mapToObj(id -> new NodeAddress(id, address(id)))
                        .toList(),
                sharedLogs,
                backups(),
                1L << 30,
                new BrokerConfig(
                        nodeId,
                        segmentMemoryBytes,
                        4 << 10,
                        groupBytes,
                        256 << 10,
                        RESPONSE_MEMORY_BYTES,
                        virtualSegmentBytes,
                        checkpointIntervalBytes,
                        FAILURE_TIMEOUT.multipliedBy(2).dividedBy(3),
                        CLEANER_INTERVAL,
                        cleanerDeadline,
                        64 << 20,
                        4L << 30),
                new BackupConfig(
                        nodeId,
                        Duration.ofMillis(200),
                        bootId,
                        64 << 20,
                        SCRUB_INTERVAL,
                        virtualSegmentBytes,
                        diskLimitBytes,
                        256 << 20),
                new KafkaConfig(true, 1, Duration.ZERO, 100, 4_000_000),
                DoorLimits.ample(requestMemoryBytes / cores));
    }
}
