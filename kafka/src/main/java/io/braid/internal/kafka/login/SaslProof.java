package io.braid.internal.kafka.login;

import io.braid.internal.protocol.message.Failure;
import java.util.function.Function;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Verifier;
import java.security.NoSuchAlgorithmException;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.Callback;
import org.apache.kafka.common.security.plain.internals.PlainSaslServer;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramSaslServer;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.ScramCredential;

/** One login, carried out by Kafka's implementation of its mechanism, for either protocol. */
public final class SaslProof implements Logins.Proof, CallbackHandler {
    /** Where passwords are looked up. */
    public interface Directory {
        User check(String name, String password) throws LoginException;

        Claim claim(String name, String mechanism) throws LoginException;
    }

    /** Who a caller says it is. Where there is no such user, the verifier is one that no password fits. */
    public record Claim(@Nullable User user, Verifier verifier) {}

    /** A name twice, and a password. */
    private static final int MAX_PLAIN_BYTES = 1024;

    private final Directory directory;
    private final SaslServer server;
    private final int maxTokenBytes;
    private String name = "";
    private @Nullable User claimed;
    private Failure refusal = Logins.WRONG;

    private SaslProof(Directory directory, int maxTokenBytes, Function<CallbackHandler, SaslServer> mechanism) {
        this.directory = directory;
        this.maxTokenBytes = maxTokenBytes;
        this.server = mechanism.apply(this);
    }

    public static SaslProof scram(Directory directory, String mechanism) {
        return new SaslProof(directory, Scram.MAX_TOKEN_BYTES, handler -> {
            try {
                return new ScramSaslServer(ScramMechanism.forMechanismName(mechanism), Map.of(), handler);
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("Every Java has SHA-256 and SHA-512.", e);
            }
        });
    }

    public static SaslProof plain(Directory directory) {
        return new SaslProof(directory, MAX_PLAIN_BYTES, PlainSaslServer::new);
    }

    /** The library's messages repeat what was sent, so none is passed on. Its patterns recurse over a long token. */
    @Override
    public byte[] answer(byte[] token) throws LoginException {
        if (token.length > maxTokenBytes) {
            throw new LoginException(refusal);
        }
        try {
            return server.evaluateResponse(token);
        } catch (SaslException | RuntimeException e) {
            throw new LoginException(refusal);
        }
    }

    @Override
    public @Nullable User user() {
        return server.isComplete() ? claimed : null;
    }

    @Override
    public void handle(Callback[] callbacks) {
        try {
            for (Callback callback : callbacks) {
                fill(callback);
            }
        } catch (LoginException e) {
            refusal = e.failure();
        }
    }

    private void fill(Callback callback) throws LoginException {
        if (callback instanceof NameCallback named) {
            name = named.getDefaultName();
        } else if (callback instanceof PlainAuthenticateCallback plain) {
            claimed = directory.check(name, new String(plain.password()));
            plain.authenticated(true);
        } else if (callback instanceof ScramCredentialCallback scram) {
            Claim claim = directory.claim(name, server.getMechanismName());
            Verifier known = claim.verifier;
            claimed = claim.user;
            scram.scramCredential(
                    new ScramCredential(known.salt(), known.storedKey(), known.serverKey(), known.iterations()));
        }
    }
}
