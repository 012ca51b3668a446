package io.braid.internal.jmh;

import io.braid.internal.backup.Backup;
import io.braid.internal.backup.BackupConfig;
import io.braid.internal.backup.BackupThreads;
import io.braid.internal.backup.FileDisk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A backup with its own threads and a temporary folder, and one log on it. The caller is its core. */
final class TemporaryBackup implements AutoCloseable {
    private static final int LOG_ID = 1;

    private final CallerLoop core;
    private final Path folder = Files.createTempDirectory("braid-jmh-");
    private final List<NettyLoop> threads = new ArrayList<>();
    private final BackupConfig config = Microbenchmark.defaultPlan().backup();
    private final Answers<Done> confirmations;
    private final Backup backup;
    private final Endpoint endpoint;
    private long segmentId;
    private int length;
    private boolean sealed;

    TemporaryBackup(CallerLoop core) throws IOException {
        this.core = core;
        confirmations = new Answers<>(core);
        var loops = new BackupThreads(
                List.of(newThread("writer")), newThread("syncer"), List.of(newThread("reader")), newThread("repairer"));
        backup = Backup.open(config, new FileDisk(folder), loops, new SimpleMeterRegistry());
        Endpoint coordinator = new Verdicts();
        backup.start(core, coordinator, node -> coordinator, new Register.Result(0, 0));
        endpoint = backup.endpoint(core);
        roll();
    }

    /** Appends the round, with all its writes under way at once, and waits until they are confirmed. */
    void append(Chunks chunks, Chunks.Run[] writes) {
        if (!hasRoomFor(chunks)) {
            roll();
        }
        for (Chunks.Run write : writes) {
            replicate(chunks.retain(write));
        }
        confirmations.awaitAll();
    }

    boolean hasRoomFor(Chunks chunks) {
        return length + chunks.bytes().readableBytes() <= config.virtualSegmentBytes();
    }

    /** Waits until the replica has its index on disk. */
    void seal() {
        sealed = true;
        Path file = folder.resolve(LOG_ID + "-" + segmentId + ".sealed");
        core.runUntil(() -> Files.exists(file));
    }

    /** Reads the one chunk that has the offset. */
    void read(long laneId, long offset, Reply<ReadLane.Result> reply) {
        endpoint.call(new ReadLane(LOG_ID, segmentId, length, laneId, offset, 0, 0, 1), Unpooled.EMPTY_BUFFER, reply);
    }

    @Override
    public void close() throws IOException {
        threads.forEach(NettyLoop::close);
        backup.close();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    private Loop newThread(String name) {
        NettyLoop loop = NettyLoop.forTasks(name, core::onFault);
        threads.add(loop);
        return loop;
    }

    private void roll() {
        ByteBuf start = core.allocator().directBuffer(SegmentStart.BYTES);
        new SegmentStart(segmentId + 1, segmentId, length).write(start, new EntryChecksum());
        segmentId++;
        length = 0;
        replicate(start);
    }

    private void replicate(ByteBuf entries) {
        Replicate request = new Replicate(LOG_ID, 1, segmentId, length, false, false);
        length += entries.readableBytes();
        endpoint.call(request, entries, confirmations.expect());
    }

    /** A coordinator that has dropped every segment but the newest, so that a long run does not fill the disk. */
    private final class Verdicts implements Endpoint {
        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            payload.release();
            if (request instanceof ResolveReplicas question) {
                int newest = sealed ? length : VirtualSegment.OPEN;
                int[] lengths = Arrays.stream(question.segmentIds())
                        .mapToInt(id -> id == segmentId ? newest : 0)
                        .toArray();
                core.execute(() -> reply.to(question).ok(new ResolveReplicas.Result(lengths)));
            } else if (request instanceof ListReplicas list) {
                core.execute(() -> reply.to(list).ok(new ListReplicas.Result(List.of(), false)));
            } else {
                throw new IllegalArgumentException("A backup was not expected to send " + request + ".");
            }
        }
    }
}
