package io.braid.internal.node.settings;

import io.braid.internal.node.access.NodeSecurity;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.runtime.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One node's checked settings. {@link Settings} says what each means. */
public final class NodeSettings {
    public static final int HTTP_PORT_OFFSET = 80;
    public static final int KAFKA_PORT_OFFSET = 9092 - 7400;

    private static final long MIN_SEGMENT_MEMORY_BYTES_PER_CORE = 1 << 20;
    private static final long LEAST_STRAY_BYTES_PER_CORE = 32 << 20;

    private final int nodeId;
    private final Set<Role> roles;
    private final String rack;
    private final int cores;
    private final boolean pinsCores;
    private final boolean adaptsPlacement;
    private final Path dataDirectory;
    private final Address listen;
    private final Address advertise;
    private final List<Listener> listeners;
    private final Optional<Address> consoleAddress;
    private final Optional<Address> httpListen;
    private final Memory memory;
    private final List<Voter> coordinators;
    private final long segmentMemoryBytes;
    private final int segmentBytes;
    private final long groupBytes;
    private final long requestMemoryBytes;
    private final long readAheadMemoryBytes;
    private final long responseMemoryBytes;
    private final int backups;
    private final int virtualLogs;
    private final int virtualSegmentBytes;
    private final long checkpointIntervalBytes;
    private final Duration syncWindow;
    private final Duration failureTimeout;
    private final Duration repairDelay;
    private final long repairBytesPerSecond;
    private final Duration scrubInterval;
    private final long diskLimitBytes;
    private final Duration cleanerInterval;
    private final Duration cleanerDeadline;
    private final long cleanerBytesPerSecond;
    private final boolean autoBalance;
    private final boolean kafkaAutoCreate;
    private final int kafkaPartitions;
    private final Duration kafkaRebalanceDelay;
    private final NodeSecurity security;
    private final Set<String> httpHosts;
    private final int maxConnections;

    NodeSettings(SettingsLoader given) {
        nodeId = given.get(Settings.NODE_ID);
        rack = given.find(Settings.NODE_RACK).orElse("");
        memory = checkedMemory(given);
        cores = given.find(Settings.NODE_CORES)
                .orElse(memory.cores(Runtime.getRuntime().availableProcessors()));
        pinsCores = given.get(Settings.PLACEMENT_PIN);
        adaptsPlacement = given.get(Settings.PLACEMENT_ADAPT);
        dataDirectory = given.get(Settings.DATA_DIR);
        Listeners ports = new Listeners(given);
        listen = ports.main().bound();
        advertise = ports.main().advertised();
        coordinators = given.find(Settings.COORDINATORS).orElseGet(() -> alone(given));
        httpListen = ports.http();
        consoleAddress = httpListen.map(ports::withoutWildcard);
        roles = checkedRoles(given);
        listeners = ports.withKafka(roles.contains(Role.BROKER));
        segmentMemoryBytes = given.find(Settings.SEGMENT_MEMORY)
                .orElse(Math.max(memory.segmentBytes(), cores * MIN_SEGMENT_MEMORY_BYTES_PER_CORE));
        if (segmentMemoryBytes < cores * MIN_SEGMENT_MEMORY_BYTES_PER_CORE) {
            throw given.wrong(
                    Settings.SEGMENT_MEMORY,
                    "It is too little for " + cores + " cores. Raise it to "
                            + Units.formatBytes(cores * MIN_SEGMENT_MEMORY_BYTES_PER_CORE) + ", or lower node.cores.");
        }
        segmentBytes = given.get(Settings.SEGMENT_SIZE).intValue();
        groupBytes = given.get(Settings.GROUP_SIZE);
        requestMemoryBytes = given.find(Settings.REQUEST_MEMORY).orElse(memory.bufferBytes());
        readAheadMemoryBytes = given.find(Settings.READ_AHEAD_MEMORY).orElse(memory.bufferBytes());
        responseMemoryBytes = given.find(Settings.RESPONSE_MEMORY).orElse(memory.bufferBytes());
        backups = given.find(Settings.BACKUPS).orElse(1);
        virtualLogs = given.find(Settings.VIRTUAL_LOGS).orElse(cores);
        virtualSegmentBytes = given.get(Settings.VIRTUAL_SEGMENT_SIZE).intValue();
        checkpointIntervalBytes = given.get(Settings.CHECKPOINT_INTERVAL);
        syncWindow = given.get(Settings.SYNC_WINDOW);
        failureTimeout = given.get(Settings.FAILURE_TIMEOUT);
        repairDelay = given.get(Settings.REPAIR_DELAY);
        repairBytesPerSecond = given.get(Settings.REPAIR_RATE);
        scrubInterval = given.get(Settings.SCRUB_INTERVAL);
        diskLimitBytes = given.find(Settings.DISK_LIMIT).orElse(0L);
        cleanerInterval = given.get(Settings.CLEANER_INTERVAL);
        cleanerDeadline = given.get(Settings.CLEANER_DEADLINE);
        cleanerBytesPerSecond = given.get(Settings.CLEANER_RATE);
        autoBalance = given.get(Settings.BALANCE_AUTO);
        kafkaAutoCreate = given.get(Settings.KAFKA_AUTO_CREATE);
        kafkaPartitions = given.get(Settings.KAFKA_PARTITIONS);
        kafkaRebalanceDelay = given.get(Settings.KAFKA_REBALANCE_DELAY);
        maxConnections = given.find(SecurityKeys.MAX_CONNECTIONS).orElse(memory.connections());
        httpHosts = ports.hosts(httpListen);
        security = new SecurityLoader(given).load(ports.bound(httpListen));
    }

    /** Throws a {@link SettingsException} when a key is unknown or a value is wrong. */
    public static NodeSettings from(Map<String, String> values) {
        return new SettingsLoader().values(values, "the given settings").load();
    }

    public int nodeId() {
        return nodeId;
    }

    public Set<Role> roles() {
        return roles;
    }

    /** Empty when the node names no rack. */
    public String rack() {
        return rack;
    }

    public int cores() {
        return cores;
    }

    public boolean pinsCores() {
        return pinsCores;
    }

    public boolean adaptsPlacement() {
        return adaptsPlacement;
    }

    public Path dataDirectory() {
        return dataDirectory;
    }

    public Address listen() {
        return listen;
    }

    /** Where this process reaches {@link #listen}. Its certificate need name only the advertised host. */
    public Address listenLocally() {
        if (security.tls() != null) {
            return advertise;
        }
        return Parsers.isWildcard(listen)
                ? new Address(listen.host().contains(":") ? "::1" : "127.0.0.1", listen.port())
                : listen;
    }

    public Address advertise() {
        return advertise;
    }

    /** All but that for HTTP, the main one first. */
    public List<Listener> listeners() {
        return listeners;
    }

    public Optional<Address> httpListen() {
        return httpListen;
    }

    /** Where the console is likely to be reached, which is never at a wildcard. */
    public Optional<Address> consoleAddress() {
        return consoleAddress;
    }

    public Memory memory() {
        return memory;
    }

    public List<Voter> coordinators() {
        return coordinators;
    }

    public long segmentMemoryBytes() {
        return segmentMemoryBytes;
    }

    public int segmentBytes() {
        return segmentBytes;
    }

    public long groupBytes() {
        return groupBytes;
    }

    public long requestMemoryBytes() {
        return requestMemoryBytes;
    }

    public long readAheadMemoryBytes() {
        return readAheadMemoryBytes;
    }

    public long responseMemoryBytes() {
        return responseMemoryBytes;
    }

    /** The fewest backups that the cluster is known to be set up with. */
    public int backups() {
        return backups;
    }

    public int virtualLogs() {
        return virtualLogs;
    }

    public int virtualSegmentBytes() {
        return virtualSegmentBytes;
    }

    public long checkpointIntervalBytes() {
        return checkpointIntervalBytes;
    }

    public Duration failureTimeout() {
        return failureTimeout;
    }

    public Duration repairDelay() {
        return repairDelay;
    }

    public long repairBytesPerSecond() {
        return repairBytesPerSecond;
    }

    public Duration scrubInterval() {
        return scrubInterval;
    }

    public Duration syncWindow() {
        return syncWindow;
    }

    /** 0 for none. */
    public long diskLimitBytes() {
        return diskLimitBytes;
    }

    public Duration cleanerInterval() {
        return cleanerInterval;
    }

    public Duration cleanerDeadline() {
        return cleanerDeadline;
    }

    public long cleanerBytesPerSecond() {
        return cleanerBytesPerSecond;
    }

    public boolean autoBalance() {
        return autoBalance;
    }

    public boolean kafkaAutoCreate() {
        return kafkaAutoCreate;
    }

    public int kafkaPartitions() {
        return kafkaPartitions;
    }

    public Duration kafkaRebalanceDelay() {
        return kafkaRebalanceDelay;
    }

    public NodeSecurity security() {
        return security;
    }

    /** The names, in lower case, under which HTTP is answered. */
    public Set<String> httpHosts() {
        return httpHosts;
    }

    public int maxConnections() {
        return maxConnections;
    }

    /** What all clients' connections may pin beside the budget for requests. */
    public long strayBytes() {
        return responseMemoryBytes + Math.max(cores * LEAST_STRAY_BYTES_PER_CORE, memory.heapBytes() / 4);
    }

    static Memory checkedMemory(SettingsLoader given) {
        Memory chosen = given.find(Settings.MEMORY).map(Memory::new).orElseGet(() -> Memory.available(1));
        if (chosen.bytes() < Memory.LEAST_BYTES) {
            throw given.wrong(
                    Settings.MEMORY,
                    "The container or machine has " + Units.formatBytes(chosen.bytes()) + ", and a node needs "
                            + Units.formatBytes(Memory.LEAST_BYTES) + ". Give it more.");
        }
        return chosen;
    }

    private List<Voter> alone(SettingsLoader given) {
        try {
            return Parsers.voters(nodeId + "@" + advertise);
        } catch (IllegalArgumentException e) {
            throw given.wrong(Settings.COORDINATORS, String.valueOf(e.getMessage()));
        }
    }

    private Set<Role> checkedRoles(SettingsLoader given) {
        boolean voter = coordinators.stream().anyMatch(coordinator -> coordinator.nodeId() == nodeId);
        Set<Role> usual = voter ? EnumSet.allOf(Role.class) : EnumSet.of(Role.BROKER, Role.BACKUP);
        Set<Role> chosen = given.find(Settings.NODE_ROLES).orElse(Collections.unmodifiableSet(usual));
        if (voter && !chosen.contains(Role.COORDINATOR)) {
            throw given.wrong(
                    Settings.NODE_ROLES,
                    "Node " + nodeId + " is one of the coordinators, but lacks that"
                            + " role. Add coordinator to the list, or set coordinators to other nodes.");
        }
        if (!voter && chosen.contains(Role.COORDINATOR)) {
            throw given.wrong(
                    Settings.NODE_ROLES,
                    "Node " + nodeId + " is not one of the coordinators, but has that"
                            + " role. Remove coordinator from the list, or add the node to coordinators.");
        }
        return chosen;
    }
}
