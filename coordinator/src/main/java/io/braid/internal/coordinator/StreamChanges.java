package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Applies the creation and alteration of streams, within the room that the cluster has. */
final class StreamChanges {
    private static final int MAX_STREAMS = 10_000_000;
    private static final int MAX_LANES = 50_000_000;

    /** Well above what an idle stream takes on a coordinator, or a lane on its broker. */
    private static final int HEAP_BYTES_EACH = 512;

    private final Counters counters;
    private final Nodes nodes;
    private final Logs logs;
    private final Streams streams;

    StreamChanges(Counters counters, Nodes nodes, Logs logs, Streams streams) {
        this.counters = counters;
        this.nodes = nodes;
        this.logs = logs;
        this.streams = streams;
    }

    /** The names for which {@code request} is to make a stream. */
    List<String> wantedBy(CreateStreams request) {
        Map<String, PlacedStream> taken = streams.byName();
        return request.names().stream()
                .filter(name -> !request.skipExisting() || !taken.containsKey(name))
                .toList();
    }

    CreateStreams.Result add(Command.AddStreams command) {
        List<String> names = wantedBy(command.request());
        StreamSpec spec = command.request().spec();
        CreateStreams.Result result = new CreateStreams.Result(counters.lastStreamId + 1, spec);
        if (names.isEmpty()) {
            return result;
        }
        int[] placed = new int[spec.virtualLogs() == 0 ? spec.lanes() : spec.virtualLogs()];
        checkNew(names, spec);
        checkRoom(names.size(), (long) names.size() * spec.lanes());
        Iterator<Slot> slots = checked(names.size() * placed.length, command.brokerIds(), command::slot);
        for (String name : names) {
            Arrays.setAll(placed, i -> gaining(logs.in(slots.next())).id);
            int[] logIds = new int[spec.lanes()];
            Arrays.setAll(logIds, lane -> placed[lane % placed.length]);
            PlacedStream stream =
                    new PlacedStream(name, ++counters.lastStreamId, spec, ++counters.lastLanesVersion, logIds);
            stream.lastElderProducerId = counters.lastElderProducerId(name);
            streams.put(stream);
        }
        logs.moveStranded();
        return result;
    }

    StreamEntry alter(Command.Alter command) {
        AlterStream request = command.request();
        PlacedStream stream = streams.find(request.streamId());
        if (stream == null || !stream.name.equals(request.name())) {
            throw new Refused(
                    ErrorCode.UNKNOWN_STREAM,
                    "There is no stream named '" + request.name() + "' with id " + request.streamId() + ".");
        }
        StreamSpec spec = specAfter(stream, request);
        int first = stream.spec.lanes();
        int added = spec.lanes() - first;
        if (added > 0) {
            checkRoom(0, added);
        }
        boolean shared = spec.virtualLogs() == 0;
        Iterator<Slot> slots = checked(
                shared ? added : 0,
                command.brokerIds(),
                i -> Slot.of(command.brokerIds()[i], spec, command.slots()[i]));
        if (!spec.equals(stream.spec) || (request.seal() && !stream.sealed)) {
            streams.alter(stream, spec, stream.sealed || request.seal());
        }
        for (int index = first; index < spec.lanes(); index++) {
            Log log = gaining(shared ? logs.in(slots.next()) : logs.get(stream.logOf(index % spec.virtualLogs())));
            streams.append(new Span(stream, index, log, 0, log.losses.count(), ++counters.lastLanesVersion));
        }
        logs.moveStranded();
        return stream.entry();
    }

    /** Throws {@link Refused} when the stream cannot have the streamlets that are asked for. */
    static StreamSpec specAfter(PlacedStream stream, AlterStream request) {
        StreamSpec spec = stream.spec;
        int streamlets = request.streamlets() == AlterStream.KEEP ? spec.streamlets() : request.streamlets();
        String subject = "Stream '" + stream.name + "' ";
        if (streamlets < spec.streamlets() && !request.topic().isEmpty()) {
            throw new Refused(ErrorCode.STREAM_CHANGED, subject + "has just got more streamlets.");
        } else if (streamlets < spec.streamlets()) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    subject + "has " + spec.streamlets() + " streamlets, and their number can only rise.");
        } else if (streamlets > spec.streamlets() && stream.sealed) {
            throw new Refused(ErrorCode.SEALED, subject + "is sealed, so it cannot get more streamlets.");
        } else if (streamlets > spec.streamlets() && spec.activeGroups() > 1) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    subject + "has " + spec.activeGroups()
                            + " active groups. Only a stream with one can get more streamlets.");
        } else if (streamlets > spec.streamlets()
                && spec.retentionBytes() > 0
                && request.retentionBytes() == AlterStream.KEEP) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    subject + "shares its retention size equally among its lanes, so more of them would make each"
                            + " keep less. Give it a new retention size as well.");
        }
        StreamSpec altered = spec.withStreamlets(streamlets)
                .withRetention(
                        request.retentionMillis() == AlterStream.KEEP
                                ? spec.retentionMillis()
                                : request.retentionMillis(),
                        request.retentionBytes() == AlterStream.KEEP
                                ? spec.retentionBytes()
                                : request.retentionBytes());
        for (AlterStream.TopicChange change : request.topic()) {
            altered = altered.withTraits(change.traits(), change.maxRecordBytes());
            if (!spec.equals(change.seen()) && !spec.equals(altered)) {
                throw new Refused(ErrorCode.STREAM_CHANGED, subject + "has just been altered by someone else.");
            }
        }
        if (request.topic().isEmpty()
                && spec.traits().compacted()
                && (request.retentionMillis() > 0 || request.retentionBytes() > 0)) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    subject + "has Kafka's cleanup.policy=compact. Change its retention through Kafka's protocol.");
        }
        return altered;
    }

    private static Log gaining(Log log) {
        log.broker.watchVersion++;
        return log;
    }

    private void checkNew(List<String> names, StreamSpec spec) {
        Map<String, PlacedStream> taken = streams.byName();
        for (String name : names) {
            if (taken.containsKey(name)) {
                throw new Refused(
                        ErrorCode.STREAM_EXISTS,
                        "A stream named '" + name
                                + "' already exists, so none was created. Choose another name, or delete it first.");
            }
        }
        int backups = nodes.staying(Role.BACKUP).size();
        if (spec.replicas() > backups) {
            throw new Refused(
                    ErrorCode.NOT_ENOUGH_BACKUPS,
                    spec.replicas() + " replicas need as many backups, but the cluster has " + backups
                            + ". Ask for fewer replicas, or add nodes with the backup role.");
        }
    }

    private void checkRoom(int newStreams, long newLanes) {
        long maxStreams = Math.min(MAX_STREAMS, roomIn(Role.COORDINATOR).min().orElse(MAX_STREAMS));
        long maxLanes = Math.min(MAX_LANES, roomIn(Role.BROKER).sum());
        int present = streams.byName().size();
        if (present + newStreams > maxStreams || streams.lanes() + newLanes > maxLanes) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "This cluster has room for " + maxStreams + " streams and " + maxLanes + " lanes, and has "
                            + present + " and " + streams.lanes()
                            + ". Delete streams, or give the nodes larger heaps.");
        }
    }

    private LongStream roomIn(Role role) {
        return nodes.withRole(role).stream().mapToLong(node -> node.registration.heapBytes() / HEAP_BYTES_EACH);
    }

    /** The first {@code count} slots that the leader chose, once it is sure that each can have a log. */
    private Iterator<Slot> checked(int count, int[] brokerIds, IntFunction<Slot> chosen) {
        if (count > brokerIds.length) {
            throw new Refused(ErrorCode.UNAVAILABLE, "The streams changed while their lanes were placed. Try again.");
        }
        List<Slot> slots = IntStream.range(0, count).mapToObj(chosen).toList();
        Map<Integer, Integer> newLogsByBroker = new TreeMap<>();
        Set<Slot> seen = new HashSet<>();
        for (Slot slot : slots) {
            if (!nodes.contains(slot.brokerId()) || !nodes.get(slot.brokerId()).has(Role.BROKER)) {
                throw new Refused(
                        ErrorCode.UNAVAILABLE, "Node " + slot.brokerId() + " has just stopped being a broker.");
            }
            if (!slot.isShared()
                    || (seen.add(slot) && !nodes.get(slot.brokerId()).sharedLogs.containsKey(slot))) {
                newLogsByBroker.merge(slot.brokerId(), 1, Integer::sum);
            }
        }
        newLogsByBroker.forEach((brokerId, newLogs) -> {
            if (nodes.get(brokerId).homeLogs.size() + newLogs > Node.MAX_LOGS) {
                throw new Refused(ErrorCode.LIMIT_EXCEEDED, Node.TOO_MANY_LOGS);
            }
        });
        return slots.iterator();
    }
}
