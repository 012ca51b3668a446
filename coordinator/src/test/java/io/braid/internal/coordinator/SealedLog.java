package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.LocateSegment;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Log 1, with three replicas, on a broker that is no backup. Restores wait in {@link #asked} for the test. */
final class SealedLog {
    static final int BROKER = 9;
    static final int LENGTH = 1000;

    final SimGroup group = new SimGroup(1, 1);
    final List<FakeNode.Restoring> asked = new ArrayList<>();

    private final int backups;
    private long lastSegmentId;

    /** Backups 0, 1 and so on are in {@code racks}. */
    SealedLog(String... racks) {
        backups = racks.length;
        group.onRestore = asked::add;
        group.join(register(BROKER, 1, "", List.of(Role.BROKER), 1));
        for (int nodeId = 0; nodeId < backups; nodeId++) {
            group.join(register(nodeId, 1, racks[nodeId], List.of(Role.BACKUP), 0));
        }
        group.ask(create(spec(1, 3, 0), "s"));
        group.recoverLogsOn(BROKER);
    }

    /** Allocates the next segment on backups 0, 1 and 2. */
    long open() {
        group.ask(new AdvanceLog(
                1,
                epoch(),
                List.of(),
                lastSegmentId,
                1,
                IntStream.range(3, backups).toArray()));
        return ++lastSegmentId;
    }

    void seal(long segmentId, int... synced) {
        group.ask(new AdvanceLog(
                1, epoch(), List.of(new AdvanceLog.Seal(segmentId, LENGTH, synced, false)), 0, 0, new int[0]));
    }

    void addSealed(int... synced) {
        seal(open(), synced);
    }

    int epoch() {
        return group.watch(BROKER).logs().get(0).epoch();
    }

    int[] replicasOf(long segmentId) {
        return group.ask(new LocateSegment(segmentId)).replicas();
    }

    int lengthOn(int nodeId, long segmentId) {
        return group.ask(new ResolveReplicas(nodeId, new long[] {segmentId})).lengths()[0];
    }

    FakeNode.Restoring nextRestore() {
        group.await("a restore", () -> !asked.isEmpty());
        return asked.remove(0);
    }

    /** Lets every restore succeed from now on, and waits until no copy is missing. */
    void finishRepair() {
        group.onRestore = FakeNode.Restoring::succeed;
        asked.forEach(FakeNode.Restoring::succeed);
        asked.clear();
        group.await("repair is done", () -> group.status().repair().segmentsLeft() == 0);
    }
}
