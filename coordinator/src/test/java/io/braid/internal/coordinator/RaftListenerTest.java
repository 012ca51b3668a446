package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.runtime.Address;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RaftListenerTest {
    @Test
    void aDrainWaitsForTheAnswerThatIsUnderWay() throws Exception {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        AtomicBoolean answered = new AtomicBoolean();
        Thread drainer = Thread.currentThread();
        AtomicBoolean draining = new AtomicBoolean();
        try (RaftListener listener = new RaftListener(new Address("127.0.0.1", 0), RaftGuard.NONE);
                SocketChannel caller = SocketChannel.open(listener.address())) {
            listener.start(request -> {
                begun.complete(null);
                while (!draining.get() || drainer.getState() != Thread.State.TIMED_WAITING) {
                    Thread.onSpinWait();
                }
                answered.set(true);
                return request;
            });
            new RaftSocket(caller, caller.socket(), 60_000).write(RaftTransport.STATUS, new byte[1]);
            begun.join();
            draining.set(true);
            listener.drain();

            assertThat(answered).isTrue();
        }
    }
}
