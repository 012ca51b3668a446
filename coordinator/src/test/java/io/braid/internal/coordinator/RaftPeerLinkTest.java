package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.runtime.Address;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class RaftPeerLinkTest {
    @Test
    void aConnectionThatOutlastsItsCallServesTheNext() throws Exception {
        List<Runnable> connects = new ArrayList<>();
        Executor slow = connect -> {
            assertThat(connects).as("earlier attempts to connect").isEmpty();
            connects.add(connect);
            Thread.currentThread().interrupt();
        };
        try (RaftListener listener = new RaftListener(new Address("127.0.0.1", 0), RaftGuard.NONE);
                RaftPeerLink link = new RaftPeerLink(
                        new Address("127.0.0.1", listener.address().getPort()), RaftGuard.NONE, slow)) {
            listener.start(request -> request);
            assertThatThrownBy(() -> link.call(RaftTransport.STATUS, new byte[] {1}))
                    .isInstanceOf(InterruptedIOException.class);
            assertThat(Thread.interrupted()).isTrue();

            connects.get(0).run();

            assertThat(link.call(RaftTransport.STATUS, new byte[] {2}).body()).containsExactly(2);
        }
    }
}
