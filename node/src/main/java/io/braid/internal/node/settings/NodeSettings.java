package io.braid.internal.node.settings;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.runtime.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One node's checked settings. {@link Settings} says what each means. */
public final class NodeSettings {
    private static final long MIN_SEGMENT_MEMORY_BYTES_PER_CORE = 1 << 20;

    private final int nodeId;
    private final Set<Role> roles;
    private final String rack;
    private final int cores;
    private final Path dataDirectory;
    private final Address listen;
    private final Address advertise;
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

    NodeSettings(SettingsLoader given) {
        nodeId = given.get(Settings.NODE_ID);
        rack = given.find(Settings.NODE_RACK).orElse("");
        cores = given.find(Settings.NODE_CORES)
                .orElse(Math.min(Settings.MAX_CORES, Runtime.getRuntime().availableProcessors()));
        dataDirectory = given.get(Settings.DATA_DIR);
        listen = given.get(Settings.LISTEN);
        advertise = given.find(Settings.ADVERTISE).orElse(listen);
        if (Parsers.isWildcard(advertise)) {
            throw given.wrong(
                    Settings.LISTEN,
                    "Others cannot connect to the wildcard " + listen
                            + ". Also set advertise to the HOST:PORT at which they reach this node.");
        }
        coordinators = given.find(Settings.COORDINATORS).orElseGet(() -> alone(given));
        roles = checkedRoles(given);
        segmentMemoryBytes = given.get(Settings.SEGMENT_MEMORY);
        if (segmentMemoryBytes < cores * MIN_SEGMENT_MEMORY_BYTES_PER_CORE) {
            throw given.wrong(
                    Settings.SEGMENT_MEMORY,
                    "It is too little for " + cores + " cores. Raise it to "
                            + Units.formatBytes(cores * MIN_SEGMENT_MEMORY_BYTES_PER_CORE) + ", or lower node.cores.");
        }
        segmentBytes = given.get(Settings.SEGMENT_SIZE).intValue();
        groupBytes = given.get(Settings.GROUP_SIZE);
        requestMemoryBytes = given.get(Settings.REQUEST_MEMORY);
        readAheadMemoryBytes = given.get(Settings.READ_AHEAD_MEMORY);
        responseMemoryBytes = given.get(Settings.RESPONSE_MEMORY);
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

    public Path dataDirectory() {
        return dataDirectory;
    }

    public Address listen() {
        return listen;
    }

    public Address advertise() {
        return advertise;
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
