package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers a backup's questions from what a test has decided. It lists one segment to a page. */
final class FakeCoordinator implements Endpoint {
    final Map<Long, Integer> verdicts = new ConcurrentHashMap<>();
    final List<ListReplicas.Sealed> listed = new CopyOnWriteArrayList<>();
    final AtomicInteger polls = new AtomicInteger();

    /** Carries each answer about verdicts to the backup. */
    volatile Executor delivery = Runnable::run;

    volatile Executor listDelivery = Runnable::run;
    volatile boolean reachable = true;

    /** In order of their ids. */
    void list(Segment... segments) {
        for (Segment segment : segments) {
            listed.add(new ListReplicas.Sealed(segment.logId, segment.id, segment.length()));
        }
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        if (!reachable) {
            reply.fail(ErrorCode.UNAVAILABLE.because("There is no leader."));
        } else if (request instanceof ListReplicas list) {
            List<ListReplicas.Sealed> rest =
                    listed.stream().filter(it -> it.segmentId() > list.after()).toList();
            listDelivery.execute(() -> reply.to(list)
                    .ok(new ListReplicas.Result(rest.stream().limit(1).toList(), rest.size() > 1)));
        } else {
            polls.incrementAndGet();
            ResolveReplicas question = (ResolveReplicas) request;
            int[] lengths = Arrays.stream(question.segmentIds())
                    .mapToInt(id -> verdicts.getOrDefault(id, VirtualSegment.OPEN))
                    .toArray();
            delivery.execute(() -> reply.to(question).ok(new ResolveReplicas.Result(lengths)));
        }
    }
}
