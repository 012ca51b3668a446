package io.braid.internal.broker.core;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LocateSegment;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One read, from whichever replica of a virtual segment can answer: first the one on this node, then the others that
 * are up, then any that repair has made meanwhile, and last those that are down.
 *
 * @param <R> the response
 */
public final class ReplicaReader<R> implements Reply<R> {
    private final Tenure tenure;
    private final Request<R> request;
    private final Reply<R> reply;
    private final ArrayDeque<Integer> untried = new ArrayDeque<>();
    private final Set<Integer> tried = new HashSet<>();
    private @Nullable Runnable relocation;
    private Failure failure = ErrorCode.DAMAGED.because("The virtual segment has no replica left.");

    private ReplicaReader(Tenure tenure, int[] replicas, Request<R> request, Reply<R> reply) {
        this.tenure = tenure;
        this.request = request;
        this.reply = reply;
        tenure.core().meters().replicaReads.increment();
        lineUp(replicas);
    }

    /** Reads from the given backups alone. Fails with {@link ErrorCode#DAMAGED} only when all of them did. */
    public static <R> void read(Tenure tenure, int[] replicas, Request<R> request, Reply<R> reply) {
        new ReplicaReader<>(tenure, replicas, request, reply).askNext();
    }

    /** As {@link #read}, but asks where the segment is now before it gives up, and tells {@code onMoved}. */
    public static <R> void follow(
            Tenure tenure, VirtualSegment segment, Consumer<int[]> onMoved, Request<R> request, Reply<R> reply) {
        ReplicaReader<R> reader = new ReplicaReader<>(tenure, segment.replicas(), request, reply);
        reader.relocation = () -> tenure.coordinator()
                .call(
                        new LocateSegment(segment.segmentId()),
                        located -> {
                            tenure.core().peers().learn(located.nodes());
                            onMoved.accept(located.replicas());
                            reader.lineUp(located.replicas());
                            reader.askNext();
                        },
                        reader::fail);
        reader.askNext();
    }

    @Override
    public void ok(R response, ByteBuf payload) {
        reply.ok(response, payload);
    }

    @Override
    public void fail(Failure cause) {
        if (!cause.is(ErrorCode.DAMAGED)) {
            failure = ErrorCode.UNAVAILABLE.because("No replica can be read for now. " + cause.message());
        } else if (failure.is(ErrorCode.DAMAGED)) {
            failure = cause;
        }
        askNext();
    }

    private void lineUp(int[] replicas) {
        Core core = tenure.core();
        int spread = core.loop().random().nextInt(Math.max(1, replicas.length));
        untried.clear();
        IntStream.range(0, replicas.length)
                .mapToObj(i -> replicas[(spread + i) % replicas.length])
                .filter(nodeId -> !tried.contains(nodeId))
                .sorted(Comparator.<Integer, Boolean>comparing(core.peers()::isDown)
                        .thenComparing(nodeId -> nodeId != core.config().nodeId()))
                .forEach(untried::add);
    }

    private void askNext() {
        Runnable relocate = relocation;
        if (relocate != null && (untried.isEmpty() || tenure.core().peers().isDown(untried.element()))) {
            relocation = null;
            relocate.run();
        } else if (untried.isEmpty()) {
            reply.fail(failure);
        } else {
            int nodeId = untried.remove();
            tried.add(nodeId);
            tenure.backupReader(nodeId).call(request, Unpooled.EMPTY_BUFFER, this);
        }
    }
}
