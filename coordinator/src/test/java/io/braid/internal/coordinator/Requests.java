package io.braid.internal.coordinator;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.runtime.Address;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Requests with ordinary values, for tests to vary. */
final class Requests {
    static final String CLUSTER = "3f2c1a9e-7b54-4d0e-9a11-5c6d7e8f9012";
    static final List<Role> BROKER_AND_BACKUP = List.of(Role.BROKER, Role.BACKUP);
    static final long FREE_BYTES = 100L << 30;

    private static final AtomicLong REQUEST_IDS = new AtomicLong();

    private Requests() {}

    static Address address(int nodeId) {
        return new Address("node" + nodeId, 7400);
    }

    static Register register(int nodeId, long incarnation) {
        return register(nodeId, incarnation, "", BROKER_AND_BACKUP, 2);
    }

    static Register register(int nodeId, long incarnation, String rack, List<Role> roles, int sharedLogs) {
        return new Register(
                "",
                nodeId,
                "folder" + nodeId,
                incarnation,
                address(nodeId),
                rack,
                roles,
                sharedLogs,
                1,
                1L << 36,
                FREE_BYTES,
                Register.Loss.NOTHING,
                List.of());
    }

    static Register register(int nodeId, int expectedBackups, long heapBytes) {
        return new Register(
                "",
                nodeId,
                "folder" + nodeId,
                1,
                address(nodeId),
                "",
                BROKER_AND_BACKUP,
                1,
                expectedBackups,
                heapBytes,
                FREE_BYTES,
                Register.Loss.NOTHING,
                List.of());
    }

    static Register changed(
            Register request, String clusterId, String directoryId, Address address, Register.Loss loss) {
        return new Register(
                clusterId,
                request.nodeId(),
                directoryId,
                request.incarnation(),
                address,
                request.rack(),
                request.roles(),
                request.sharedLogs(),
                request.expectedBackups(),
                request.heapBytes(),
                request.freeBytes(),
                loss,
                List.of());
    }

    /** The second run of a node, at its old address. */
    static Register restart(int nodeId, String directoryId, Register.Loss loss) {
        return changed(register(nodeId, 2), "", directoryId, address(nodeId), loss);
    }

    static StreamSpec spec(int lanes, int replicas, int virtualLogs) {
        return new StreamSpec(
                lanes, 1, replicas, Durability.REPLICATED, virtualLogs, Limits.DEFAULT_MAX_RECORD_BYTES, 0);
    }

    static CreateStreams create(StreamSpec spec, List<String> names) {
        return new CreateStreams(REQUEST_IDS.incrementAndGet(), names, spec);
    }

    static CreateStreams create(StreamSpec spec, String... names) {
        return create(spec, List.of(names));
    }

    static CreateStreams create(String... names) {
        return create(spec(1, 0, 0), names);
    }

    static DeleteStreams delete(String... names) {
        return new DeleteStreams(REQUEST_IDS.incrementAndGet(), List.of(names));
    }

    static LookupStreams lookup(String... names) {
        return new LookupStreams(List.of(names));
    }

    static AdvanceLog allocate(int logId, long after, int wanted, int... avoid) {
        return new AdvanceLog(logId, 1, List.of(), after, wanted, avoid);
    }

    static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    static long[] listedIn(ListLanes.Result page) {
        return page.listed().stream()
                .flatMapToLong(listed -> Arrays.stream(listed.laneIds()))
                .toArray();
    }
}
