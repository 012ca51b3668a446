package io.braid.internal.node;

import io.braid.internal.backup.BackupConfig;
import io.braid.internal.broker.core.BrokerConfig;
import io.braid.internal.kafka.cluster.KafkaConfig;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.DoorLimits;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What a node is to run, in the terms of its roles. */
public record NodePlan(
        int nodeId,
        Set<Role> roles,
        String rack,
        Address advertise,
        List<ListenerAddress> listeners,
        List<NodeAddress> voters,
        int sharedLogs,
        int expectedBackups,
        long heapBytes,
        BrokerConfig broker,
        BackupConfig backup,
        KafkaConfig kafka,
        DoorLimits doors) {
    /** About ten times what a remembered route takes. */
    private static final int HEAP_BYTES_PER_ROUTE = 4096;

    /** The same for a field of a Kafka request. */
    private static final int HEAP_BYTES_PER_FIELD = 512;

    private static final int MAX_KAFKA_FIELDS = 4_000_000;

    public static NodePlan of(NodeSettings settings) {
        return new NodePlan(
                settings.nodeId(),
                settings.roles(),
                settings.rack(),
                settings.advertise(),
                settings.listeners().stream()
                        .skip(1)
                        .map(listener -> new ListenerAddress(listener.name(), listener.advertised()))
                        .toList(),
                settings.coordinators().stream()
                        .map(voter -> new NodeAddress(voter.nodeId(), voter.address()))
                        .toList(),
                settings.virtualLogs(),
                settings.backups(),
                Runtime.getRuntime().maxMemory(),
                new BrokerConfig(
                        settings.nodeId(),
                        settings.segmentMemoryBytes(),
                        settings.segmentBytes(),
                        settings.groupBytes(),
                        settings.readAheadMemoryBytes(),
                        settings.responseMemoryBytes(),
                        settings.virtualSegmentBytes(),
                        settings.checkpointIntervalBytes(),
                        settings.failureTimeout().multipliedBy(2).dividedBy(3),
                        settings.cleanerInterval(),
                        settings.cleanerDeadline(),
                        settings.cleanerBytesPerSecond(),
                        Runtime.getRuntime().maxMemory()),
                new BackupConfig(
                        settings.nodeId(),
                        settings.syncWindow(),
                        bootId(),
                        settings.repairBytesPerSecond(),
                        settings.scrubInterval(),
                        settings.virtualSegmentBytes(),
                        settings.diskLimitBytes(),
                        settings.memory().queueBytes()),
                new KafkaConfig(
                        settings.kafkaAutoCreate(),
                        settings.kafkaPartitions(),
                        settings.kafkaRebalanceDelay(),
                        (int) (Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ROUTE / settings.cores()),
                        (int) Math.min(MAX_KAFKA_FIELDS, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_FIELD)),
                new DoorLimits(
                        settings.requestMemoryBytes() / settings.cores(),
                        settings.responseMemoryBytes() / settings.cores() / 2,
                        settings.strayBytes() / settings.cores(),
                        settings.maxConnections()));
    }

    /** Names this boot of the machine. Where the system does not say, every unclean stop counts as a power failure. */
    private static String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException e) {
            return "";
        }
    }

    public boolean has(Role role) {
        return roles.contains(role);
    }

    public List<Integer> voterIds() {
        return voters.stream().map(NodeAddress::nodeId).toList();
    }
}
