package io.braid.internal.kafka.login;

import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Failure;
import java.util.stream.Stream;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.apache.kafka.common.security.plain.internals.PlainSaslServer;
import org.jspecify.annotations.Nullable;

/** One PLAIN login, carried out by Kafka's library. */
public final class PlainProof implements Logins.Proof {
    private final Directory directory;
    private String name = "";
    private @Nullable User user;
    private Failure refusal = Logins.WRONG;

    public PlainProof(Directory directory) {
        this.directory = directory;
    }

    @Override
    public byte[] answer(byte[] token) throws LoginException {
        try {
            return new PlainSaslServer(callbacks -> Stream.of(callbacks).forEach(this::fill)).evaluateResponse(token);
        } catch (SaslAuthenticationException e) {
            user = null;
            throw new LoginException(refusal);
        }
    }

    @Override
    public @Nullable User user() {
        return user;
    }

    private void fill(Callback callback) {
        if (callback instanceof NameCallback named) {
            name = named.getDefaultName();
        } else if (callback instanceof PlainAuthenticateCallback plain) {
            try {
                user = directory.check(name, new String(plain.password()));
                plain.authenticated(true);
            } catch (LoginException e) {
                refusal = e.failure();
            }
        }
    }
}
