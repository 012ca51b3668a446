package io.braid.internal.backup;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A backup with a stand-in for the coordinator, on simulated loops or on threads. */
abstract class Rig implements AutoCloseable {
    static final Duration WINDOW = Duration.ofMillis(200);

    final Disk disk;
    final AtomicInteger polls = new AtomicInteger();
    private final Map<Long, Integer> verdicts = new ConcurrentHashMap<>();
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
        meters = new SimpleMeterRegistry();
        core = newLoop();
        var threads = new BackupThreads(List.of(newLoop(), newLoop()), newSyncer(), List.of(newLoop(), newLoop()));
        try {
            backup = Backup.open(new BackupConfig(0, WINDOW), disk, threads, meters);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        endpoint = backup.endpoint(core);
        backup.start(core, this::resolve);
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

    int fencedLength(Segment segment) {
        return call(segment.fence(2)).response().replicas().get(0).length();
    }

    List<String> values(ReadLane request) {
        return TestChunks.values(call(request).payload());
    }

    void decide(Segment segment, int length) {
        verdicts.put(segment.id, length);
    }

    void seal(Segment segment, int entries) {
        decide(segment, segment.position(entries));
        until("the seal", () -> files().contains(segment.file(true)));
    }

    double meter(String name) {
        return meters.get("braid.backup." + name)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    List<String> files() {
        try {
            return disk.list();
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

    private <R> void resolve(Request<R> request, ByteBuf payload, Reply<R> reply) {
        polls.incrementAndGet();
        ResolveReplicas question = (ResolveReplicas) request;
        int[] lengths = Arrays.stream(question.segmentIds())
                .mapToInt(id -> verdicts.getOrDefault(id, VirtualSegment.OPEN))
                .toArray();
        reply.to(question).ok(new ResolveReplicas.Result(lengths));
    }
}
