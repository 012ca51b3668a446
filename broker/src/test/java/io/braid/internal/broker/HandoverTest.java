package io.braid.internal.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.netty.NettyLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandoverTest {
    @Test
    void workCrossesInOrderEvenWhenItOutrunsTheQueue() {
        int tasks = 200_000;
        CompletableFuture<Integer> inOrder = new CompletableFuture<>();
        try (NettyLoop sender = NettyLoop.forTasks("sender", inOrder::completeExceptionally);
                NettyLoop receiver = NettyLoop.forTasks("receiver", inOrder::completeExceptionally)) {
            Handover handover = new Handover(sender, receiver);
            AtomicInteger next = new AtomicInteger();
            sender.execute(() -> {
                IntStream.range(0, tasks).forEach(i -> handover.execute(() -> next.compareAndSet(i, i + 1)));
                handover.execute(() -> inOrder.complete(receiver.inLoop() ? next.get() : -1));
            });
            assertThat(inOrder.join()).isEqualTo(tasks);
        }
    }
}
