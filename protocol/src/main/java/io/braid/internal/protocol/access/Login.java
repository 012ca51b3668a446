package io.braid.internal.protocol.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.client.ScramClient;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramException;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Verifier;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A caller's name and password, with which it proves who it is and checks that the node knows it. For any thread. */
public final class Login {
    private static final Failure IMPOSTOR = ErrorCode.NOT_AUTHENTICATED.because(
            "The server could not prove that it knows the password, so it is not the cluster that was meant.");

    private final String mechanism;
    private final String actingFor;
    private final Function<ScramClient.UsernameBuildStage, ScramClient.FinalBuildStage> credentials;

    private Login(
            String mechanism,
            String actingFor,
            Function<ScramClient.UsernameBuildStage, ScramClient.FinalBuildStage> credentials) {
        this.mechanism = mechanism;
        this.actingFor = actingFor;
        this.credentials = credentials;
    }

    public static Login of(String mechanism, String user, String password) {
        return new Login(mechanism, "", stage -> stage.username(user).password(password.toCharArray()));
    }

    /** For a caller that knows the salt beforehand, and so spares each connection the hashing. */
    public static Login of(String user, String password, Verifier known) {
        byte[] salted = Scram.salted(known.mechanism(), password, known.salt(), known.iterations());
        return new Login(known.mechanism(), "", stage -> stage.username(user).saltedPassword(salted));
    }

    /** See {@link Hello#actingFor}. */
    public Login actingFor(String user) {
        return new Login(mechanism, user, credentials);
    }

    public Exchange begin() {
        return new Exchange();
    }

    /** One connection's three steps. */
    public final class Exchange {
        private final ScramClient client = credentials
                .apply(ScramClient.builder().advertisedMechanisms(List.of(mechanism)))
                .stringPreparation(StringPreparation.NO_PREPARATION)
                .build();
        private boolean challenged;

        public byte[] first() {
            return client.clientFirstMessage().toString().getBytes(UTF_8);
        }

        /** In place of {@link #first}. */
        public Hello greet(Hello hello) {
            return new Hello(
                    hello.fromNode(), hello.clusterId(), hello.nodeId(), hello.core(), mechanism, first(), actingFor);
        }

        /** Returns the next message, or null when both sides have proved themselves. */
        public byte @Nullable [] answer(byte[] token) throws LoginException {
            try {
                if (challenged) {
                    client.serverFinalMessage(new String(token, UTF_8));
                    return null;
                }
                challenged = true;
                int iterations =
                        client.serverFirstMessage(new String(token, UTF_8)).getIterationCount();
                if (iterations < Scram.ITERATIONS || iterations > Scram.MAX_ITERATIONS) {
                    throw new LoginException(IMPOSTOR);
                }
                return client.clientFinalMessage().toString().getBytes(UTF_8);
            } catch (ScramException | RuntimeException e) {
                throw new LoginException(IMPOSTOR);
            }
        }
    }
}
