package io.braid.internal.backup;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A backup with a stand-in for the coordinator, on simulated loops or on threads. */
abstract class Rig implements AutoCloseable {
    static final Duration WINDOW = Duration.ofMillis(200);
    static final long LAST_SEGMENT = 9;

    final Disk disk;
    final FakeCoordinator coordinator = new FakeCoordinator();

    /** The other backups, by node id. */
    final Map<Integer, Endpoint> sources = new ConcurrentHashMap<>();

    // These take effect at the next start.
    String bootId = "first boot";
    long repairBytesPerSecond = 100 << 20;
    long diskLimitBytes;
    Duration scrubInterval = Duration.ofDays(10_000);
    Register.Result registered = new Register.Result(0, 0);

    /** Whether a start moves {@link #registered} as a coordinator would that has allocated {@link #LAST_SEGMENT}. */
    boolean recordsLosses;

    Backup backup;
    Loop core;
    private Endpoint endpoint;
    private MeterRegistry meters;

    Rig(Disk disk) {
        this.disk = disk;
    }

    abstract Loop newLoop();

    /** Stops the loops, without closing the backup. */
    abstract void kill();

    abstract void until(String what, BooleanSupplier condition);

    Loop newSyncer() {
        return newLoop();
    }

    void start() {
        open();
        if (recordsLosses) {
            record(backup.loss());
        }
        AtomicBoolean started = new AtomicBoolean();
        core.execute(() -> {
            backup.start(core, coordinator, node -> sources.get(node.nodeId()), registered);
            started.set(true);
        });
        until("the start", started::get);
        // It passes through a writer, and so waits for the marker.
        call(new AwaitSync(0, 1, 0)).response();
    }

    void open() {
        meters = new SimpleMeterRegistry();
        core = newLoop();
        var threads =
                new BackupThreads(List.of(newLoop(), newLoop()), newSyncer(), List.of(newLoop(), newLoop()), newLoop());
        try {
            backup = Backup.open(
                    new BackupConfig(0, WINDOW, bootId, repairBytesPerSecond, scrubInterval, diskLimitBytes),
                    disk,
                    threads,
                    meters);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        endpoint = backup.endpoint(core);
    }

    private void record(Register.Loss loss) {
        registered = new Register.Result(
                loss == Register.Loss.UNSYNCED ? LAST_SEGMENT : registered.lostUnsyncedThrough(),
                loss == Register.Loss.ANYTHING ? LAST_SEGMENT : registered.lostAnythingThrough());
    }

    void restart() {
        kill();
        start();
    }

    @Override
    public void close() {
        kill();
        backup.close();
    }

    <R> Outcome<R> send(Request<R> request, ByteBuf payload) {
        Outcome<R> outcome = new Outcome<>();
        Endpoint current = endpoint;
        core.execute(() -> current.call(request, payload, outcome));
        return outcome;
    }

    <R> Outcome<R> call(Request<R> request, ByteBuf payload) {
        Outcome<R> outcome = send(request, payload);
        until("a reply", outcome::isDone);
        return outcome;
    }

    <R> Outcome<R> call(Request<R> request) {
        return call(request, Unpooled.EMPTY_BUFFER);
    }

    Outcome<Done> append(Segment segment, int from, int to) {
        return call(segment.write(1, from, false, false), segment.entries(from, to));
    }

    Outcome<Done> settle(Segment segment, int from, int to) {
        return call(segment.write(2, from, true, true), segment.entries(from, to));
    }

    Segment store(Segment segment) {
        append(segment, 0, segment.count()).response();
        return segment;
    }

    Fence.Replica fenced(Segment segment) {
        return call(segment.fence(2)).response().replicas().get(0);
    }

    int fencedLength(Segment segment) {
        return fenced(segment).length();
    }

    List<String> values(ReadLane request) {
        return TestChunks.values(call(request).payload());
    }

    void decide(Segment segment, int length) {
        coordinator.verdicts.put(segment.id, length);
    }

    void seal(Segment segment, int entries) {
        decide(segment, segment.position(entries));
        until("the seal", () -> files().contains(segment.file(true)));
    }

    /** Stores and seals all of it. */
    Segment sealed(Segment segment) {
        seal(store(segment), segment.count());
        return segment;
    }

    RestoreReplica restoreRequest(Segment segment, int entries) {
        List<NodeAddress> addresses = sources.keySet().stream()
                .sorted()
                .map(id -> new NodeAddress(id, new Address("127.0.0.1", 1)))
                .toList();
        return new RestoreReplica(segment.logId, segment.id, segment.position(entries), addresses);
    }

    Outcome<RestoreReplica.Result> restore(Segment segment, int entries) {
        return call(restoreRequest(segment, entries));
    }

    Outcome<RestoreReplica.Result> restore(Segment segment) {
        return restore(segment, segment.count());
    }

    double meter(String name) {
        return meters.get("braid.backup." + name)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    /** All but the marker. */
    List<String> files() {
        try {
            return disk.list().stream()
                    .filter(name -> !name.equals(RunMarker.NAME))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ByteBuf contents(String name) throws IOException {
        try (DiskFile file = disk.open(name)) {
            return Ranges.read(file, 0, (int) file.size(), Unpooled.buffer());
        }
    }

    void edit(String name, Consumer<ByteBuf> edit) throws IOException {
        ByteBuf bytes = contents(name);
        edit.accept(bytes);
        try (DiskFile file = disk.create(name)) {
            file.write(0, bytes.nioBuffer());
        }
    }

    /** {@code position} counts from the first entry. */
    void flipBit(String name, int position) throws IOException {
        int index = FileHeader.BYTES + position;
        edit(name, bytes -> bytes.setByte(index, bytes.getByte(index) ^ 4));
    }
}
