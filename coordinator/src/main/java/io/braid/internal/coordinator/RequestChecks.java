package io.braid.internal.coordinator;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.TopicTraits;
import io.braid.internal.protocol.message.WatchStreams;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The checks on requests that need no state. Each throws {@link Refused}. */
final class RequestChecks {
    private static final int MAX_WANTED_SEGMENTS = 16;
    private static final int MAX_SEALS = 4 * Segments.MAX_OPEN_PER_LOG;
    private static final int MAX_SYNCED = 64;
    private static final int MAX_DROPPED_LANES = Limits.MAX_LANES_PER_REQUEST;
    private static final int MAX_LISTENERS = 16;
    private static final int MAX_METRICS = 4096;
    private static final int MAX_TEXT_LENGTH = 255;

    private RequestChecks() {}

    static void check(CreateStreams request) {
        checkNames(request.names());
        StreamSpec spec = request.spec();
        requireSetting("number of streamlets", spec.streamlets(), 1, Limits.MAX_LANES_PER_STREAM);
        requireSetting("number of active groups", spec.activeGroups(), 1, Limits.MAX_LANES_PER_STREAM);
        requireSetting(
                "number of lanes (streamlets times active groups)", spec.lanes(), 1, Limits.MAX_LANES_PER_STREAM);
        if (spec.replicas() != 0) {
            requireSetting("number of replicas", spec.replicas(), 1, Limits.MAX_REPLICAS);
        }
        if (spec.minReplicas() != 0) {
            checkMinReplicas(spec.minReplicas(), spec.replicas() != 0 ? spec.replicas() : Limits.MAX_REPLICAS);
        }
        requireSetting("number of virtual logs (at most one for each lane)", spec.virtualLogs(), 0, spec.lanes());
        requireSetting("record limit in bytes", spec.maxRecordBytes(), 1, Limits.MAX_RECORD_BYTES);
        requireAtMost("new lanes", request.names().size() * spec.lanes(), Limits.MAX_LANES_PER_REQUEST);
        checkRetention(spec.retentionMillis(), spec.retentionBytes());
        check(spec.traits());
    }

    static void check(AlterStream request) {
        checkNames(List.of(request.name()));
        if (request.streamlets() != AlterStream.KEEP) {
            requireSetting("number of streamlets", request.streamlets(), 1, Limits.MAX_LANES_PER_STREAM);
        }
        checkRetention(
                request.retentionMillis() == AlterStream.KEEP ? 0 : request.retentionMillis(),
                request.retentionBytes() == AlterStream.KEEP ? 0 : request.retentionBytes());
        requireAtMost("change of a topic", request.topic().size(), 1);
        for (AlterStream.TopicChange change : request.topic()) {
            requireSetting("record limit in bytes", change.maxRecordBytes(), 1, Limits.MAX_RECORD_BYTES);
            check(change.traits());
        }
    }

    private static void check(TopicTraits traits) {
        long length = traits.configs().stream()
                .mapToLong(
                        config -> 1L + config.name().length() + config.value().length())
                .sum();
        requireSetting("length of a topic's configs", length, 0, TopicTraits.MAX_CONFIGS_LENGTH);
    }

    static void check(WatchStreams request) {
        requireAtMost("characters in a prefix", request.prefix().length(), Limits.MAX_NAME_LENGTH);
        require(request.version() >= 0, "A version cannot be negative.");
    }

    static void check(ReleaseLanes request) {
        requireAtMost("lanes", request.lanes().size(), ReleaseLanes.MAX_LANES);
        require(request.sequence() > 0, "The sequence of releases starts at 1.");
        for (LaneHandover lane : request.lanes()) {
            require(
                    lane.nextOffset() >= 0 && lane.nextOffset() < Log.MAX_FLOOR,
                    "A lane's next offset is out of range.");
            require(
                    lane.producers().stream().allMatch(row -> row.laneId() == lane.laneId()),
                    "A lane can hand over only its own producers.");
        }
    }

    static void check(DropSpans request) {
        requireAtMost("lanes", Math.max(request.before().length, request.through().length), MAX_DROPPED_LANES);
    }

    static void check(SwapSegments request) {
        long[] replacedIds = request.replacedIds();
        requireAtMost("replaced segments", replacedIds.length, SwapSegments.MAX_REPLACED);
        require(replacedIds.length > 0, "A swap must replace at least one segment.");
        require(request.draftId() == 0 || request.length() > 0, "A draft's length must be above 0.");
    }

    static void check(CommitIndex request) {
        requireAtMost("new index run", request.added().size(), 1);
        for (IndexRun run : request.added()) {
            require(run.segment().length() > 0, "A draft's length must be above 0.");
            require(run.level() >= 1, "The levels of index runs start at 1.");
            require(run.firstPlace() <= run.lastPlace(), "An index run cannot end before it starts.");
        }
    }

    static void checkMinReplicas(int minReplicas, int replicas) {
        requireSetting("minimum number of replicas", minReplicas, 1, replicas);
    }

    static void checkNames(List<String> names) {
        if (names.isEmpty()) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "Name at least one stream.");
        }
        requireAtMost("stream names", names.size(), Limits.MAX_NAMES_PER_REQUEST);
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            String fault = Limits.nameFault(name);
            if (fault != null) {
                throw new Refused(ErrorCode.INVALID_NAME, fault);
            }
            if (!seen.add(name)) {
                throw new Refused(ErrorCode.INVALID_NAME, "'" + name + "' is named twice. Name each stream once.");
            }
        }
    }

    static void check(Register request, String clusterId) {
        for (String text : List.of(
                request.clusterId(), request.directoryId(), request.address().host(), request.rack())) {
            requireSetting("length of a node's host, rack or id", text.length(), 0, MAX_TEXT_LENGTH);
        }
        if (!request.clusterId().isEmpty() && !request.clusterId().equals(clusterId)) {
            throw new Refused(
                    ErrorCode.WRONG_CLUSTER,
                    "The data folder of node " + request.nodeId() + " belongs to cluster " + request.clusterId()
                            + ", but this is cluster " + clusterId
                            + ". Point the node at its own cluster, or give it an empty folder.");
        }
        requireAtMost("listeners", request.listeners().size(), MAX_LISTENERS);
        for (ListenerAddress each : request.listeners()) {
            requireSetting(
                    "length of a listener's name and host",
                    each.listener().length() + each.address().host().length(),
                    1,
                    MAX_TEXT_LENGTH);
        }
        requireSetting("node id", request.nodeId(), 0, Integer.MAX_VALUE);
        requireSetting("number of roles", request.roles().size(), 1, Role.values().length);
        if (request.roles().contains(Role.BROKER)) {
            requireSetting("number of shared logs", request.sharedLogs(), 1, Node.MAX_LOGS);
        }
    }

    static void check(ListLogs request) {
        requireSetting("limit of a listing", request.limit(), 1, ListLogs.MAX_LOGS);
    }

    static void check(Heartbeat request) {
        // A broker may still list logs that have just been replaced by new ones.
        requireAtMost("logs", request.servingLogs().length, 2 * Node.MAX_OWNED_LOGS);
        requireAtMost("damaged segments", request.damagedSegments().length, Heartbeat.MAX_DAMAGED_SEGMENTS);
        requireAtMost("metrics", request.metrics().size(), MAX_METRICS);
    }

    static void check(AdvanceLog request) {
        requireAtMost("wanted segments", request.wanted(), MAX_WANTED_SEGMENTS);
        requireAtMost("seals", request.seals().size(), MAX_SEALS);
        requireAtMost("backups to avoid", request.avoid().length, Nodes.MAX_NODES);
        Map<Long, Integer> lengths = new HashMap<>();
        for (AdvanceLog.Seal seal : request.seals()) {
            requireAtMost("synced backups in a seal", seal.synced().length, MAX_SYNCED);
            if (seal.length() < 0 || lengths.computeIfAbsent(seal.segmentId(), id -> seal.length()) != seal.length()) {
                throw new Refused(
                        ErrorCode.INVALID_REQUEST,
                        "Segment " + seal.segmentId() + " needs one sealed length, which is not negative.");
            }
        }
    }

    private static void checkRetention(long millis, long bytes) {
        requireSetting("retention in milliseconds (0 is for ever)", millis, 0, Limits.MAX_RETENTION_MILLIS);
        requireSetting("retention in bytes (0 is no limit)", bytes, 0, Limits.MAX_RETENTION_BYTES);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Refused(ErrorCode.INVALID_REQUEST, otherwise);
        }
    }

    private static void requireSetting(String what, long value, long least, long most) {
        if (value < least || value > most) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    "The " + what + " cannot be " + value + ". Make it from " + least + " to " + most + ".");
        }
    }

    private static void requireAtMost(String what, int count, int most) {
        if (count > most) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A request may have " + most + " " + what + ", but this one has " + count
                            + ". Send fewer at once.");
        }
    }
}
