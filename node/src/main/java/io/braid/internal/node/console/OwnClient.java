package io.braid.internal.node.console;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's client of its own cluster. It connects when it is first needed. For any thread. */
public final class OwnClient implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(4);

    private static final int MAX_DEPUTIES = 8;

    private final Address node;
    private final Credentials credentials;

    /** By user, the one that was used longest ago first. Each has a thread. */
    private final Map<String, OwnClient> deputies = new LinkedHashMap<>(16, 0.75f, true);

    private @Nullable BraidClient client;
    private boolean closed;

    public OwnClient(Address node, Credentials credentials) {
        this.credentials = credentials;
        this.node = node;
    }

    public BraidAdmin admin() {
        return client().admin().withTimeout(TIMEOUT);
    }

    /** One that has the user's permissions, which the nodes check as they would the user's own requests. */
    synchronized OwnClient actingFor(User user) {
        if (user.isBuiltIn() || closed) {
            return this;
        }
        OwnClient deputy = deputies.computeIfAbsent(
                user.name(),
                name -> new OwnClient(
                        node,
                        new Credentials(
                                credentials.tls(),
                                requireNonNull(credentials.login()).actingFor(name))));
        if (deputies.size() > MAX_DEPUTIES) {
            requireNonNull(deputies.remove(deputies.keySet().iterator().next())).close();
        }
        return deputy;
    }

    synchronized BraidClient client() {
        if (closed) {
            throw new BraidException(Reason.CLOSED, "The node is stopping.");
        }
        if (client == null) {
            client = BraidClient.connect(node.toString(), credentials, TIMEOUT);
        }
        return client;
    }

    @Override
    public synchronized void close() {
        closed = true;
        deputies.values().forEach(OwnClient::close);
        if (client != null) {
            client.close();
        }
    }
}
