package io.braid.internal.node.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.internal.client.BraidClient;
import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Verifier;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A node's TLS and secrets, as read from where its settings say.
 *
 * @param secret that of the cluster, or null when it has no users
 */
public record NodeSecurity(
        @Nullable Tls tls,
        @Nullable String secret,
        @Nullable String adminPassword) {
    /**
     * The secret is long and random, so it needs no salt of its own, and nodes can hash it once for all connections.
     */
    private static final byte[] NODE_SALT = "a node of a Braid cluster".getBytes(UTF_8);

    /** How this node calls others. */
    public Credentials credentials() {
        return new Credentials(tls, secret == null ? null : Login.of(User.NODE.name(), secret, nodeVerifier()));
    }

    /** A client with every permission, for whoever holds a node's settings. */
    public Braid connect(String servers, Duration timeout) {
        return BraidClient.connect(servers, credentials(), timeout);
    }

    Verifier nodeVerifier() {
        return Scram.verifierOf(Scram.SHA_256, requireNonNull(secret), NODE_SALT, Scram.ITERATIONS);
    }

    @Override
    public String toString() {
        return (secret == null ? "no users" : "users") + (tls == null ? ", no TLS" : ", TLS");
    }
}
