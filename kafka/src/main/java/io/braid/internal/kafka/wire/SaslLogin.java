package io.braid.internal.kafka.wire;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.runtime.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.apache.kafka.common.requests.SaslHandshakeRequest;
import org.jspecify.annotations.Nullable;

/** The requests of a connection that has yet to log in, or has come without the TLS that its port needs. */
final class SaslLogin {
    private static final String PLAIN = "PLAIN";

    /** librdkafka shows 32 characters of it. */
    private static final String NEEDS_TLS = "Port needs TLS: use ";

    private final KafkaConnection connection;
    private final Door door;
    private final Socket.Encryption encryption;
    private Logins.@Nullable Proof proof;
    private boolean hashes;
    private boolean bareTokens;

    SaslLogin(KafkaConnection connection, Door door, Socket.Encryption encryption) {
        this.connection = connection;
        this.door = door;
        this.encryption = encryption;
    }

    /** Whether the next frames are tokens and no requests, as after the handshake's first version. */
    boolean takesBareTokens() {
        return bareTokens;
    }

    void answer(Call call) {
        if (call.request() instanceof SaslHandshakeRequest handshake && proof == null) {
            begin(call, handshake.data().mechanism());
        } else if (call.request() instanceof SaslAuthenticateRequest step && proof != null) {
            step(
                    step.data().authBytes(),
                    token -> call.respond(new SaslAuthenticateResponseData().setAuthBytes(token)),
                    failure -> refuse(call, failure));
        } else if (encryption == Socket.Encryption.MISSING) {
            call.hangUp(needsTls());
        } else {
            call.hangUp("It has sent " + call.request().apiKey().name + " without logging in. Set it up for SASL.");
        }
    }

    /** This form has no way to say what is wrong. */
    void answerBare(Call call, byte[] token) {
        step(token, call::respondBare, failure -> call.hangUp(failure.message()));
    }

    private void begin(Call call, String mechanism) {
        Logins logins = door.logins();
        List<String> offered = new ArrayList<>(Scram.MECHANISMS);
        if (encryption == Socket.Encryption.ON) {
            offered.add(PLAIN);
        }
        SaslHandshakeResponseData response = new SaslHandshakeResponseData().setMechanisms(offered);
        if (logins == null || encryption == Socket.Encryption.MISSING || !offered.contains(mechanism)) {
            // Clients show this list, and nothing else of the answer. No password must follow in the clear.
            String reason = encryption == Socket.Encryption.MISSING ? needsTls() : "PLAIN needs TLS.";
            response.setMechanisms(encryption == Socket.Encryption.MISSING ? List.of(reason) : offered);
            connection.hangUpAfterAnswer(
                    encryption == Socket.Encryption.MISSING || mechanism.equals(PLAIN)
                            ? reason
                            : "Its SASL mechanism is not offered.");
            call.respond(response.setErrorCode(Errors.UNSUPPORTED_SASL_MECHANISM.code()));
            return;
        }
        hashes = mechanism.equals(PLAIN);
        proof = hashes ? logins.beginPlain() : logins.beginScram(mechanism);
        bareTokens = call.version() == 0;
        call.respond(response);
    }

    private String needsTls() {
        return NEEDS_TLS + (door.logins() == null ? "SSL." : "SASL_SSL.");
    }

    private void step(byte[] token, Consumer<byte[]> onAnswer, Consumer<Failure> onRefused) {
        Logins.Proof attempt = requireNonNull(proof);
        Supplier<Runnable> work = () -> {
            try {
                byte[] answer = attempt.answer(token);
                return () -> onStepped(attempt.user(), () -> onAnswer.accept(answer), onRefused);
            } catch (LoginException e) {
                return () -> onRefused.accept(e.failure());
            }
        };
        if (!hashes) {
            work.get().run();
            return;
        }
        try {
            requireNonNull(door.logins()).hasher().execute(() -> door.loop().execute(work.get()));
        } catch (RejectedExecutionException e) {
            onRefused.accept(ErrorCode.UNAVAILABLE.because("Too many logins are waiting."));
        }
    }

    private void onStepped(@Nullable User user, Runnable answer, Consumer<Failure> onRefused) {
        Failure refusal = user == null ? null : connection.welcome(user);
        if (refusal != null) {
            onRefused.accept(refusal);
        } else {
            answer.run();
        }
    }

    /** A client gives up for good on a failed login, so one that may yet succeed only loses its connection. */
    private void refuse(Call call, Failure failure) {
        if (failure.retriable()) {
            call.hangUp(failure.message());
            return;
        }
        connection.hangUpAfterAnswer(failure.message());
        call.respond(new SaslAuthenticateResponseData()
                .setErrorCode(Errors.SASL_AUTHENTICATION_FAILED.code())
                .setErrorMessage(failure.message()));
    }
}
