package io.braid.internal.node.console;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.protocol.runtime.Address;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A node's client of its own cluster. It connects when it is first needed. For any thread. */
public final class OwnClient implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(4);

    private final Address node;
    private @Nullable BraidClient client;
    private boolean closed;

    public OwnClient(Address node) {
        this.node = node;
    }

    public BraidAdmin admin() {
        return client().admin().withTimeout(TIMEOUT);
    }

    synchronized BraidClient client() {
        if (closed) {
            throw new BraidException(Reason.CLOSED, "The node is stopping.");
        }
        if (client == null) {
            client = BraidClient.connect(node.toString(), TIMEOUT);
        }
        return client;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (client != null) {
            client.close();
        }
    }
}
