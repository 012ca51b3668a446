package io.braid.internal.protocol.rpc;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LoginToken;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** A server's side of a connection's first frames, up to where it knows who calls. */
final class Greeting {
    private final Socket socket;
    private final Door door;
    private final Hello hello;
    private final Logins.@Nullable Proof proof;

    /** Throws unless the caller has begun in a way that can end well. */
    Greeting(Socket socket, Door door, Hello hello) throws LoginException {
        this.socket = socket;
        this.door = door;
        this.hello = hello;
        Logins logins = door.logins();
        if (socket.encryption() == Socket.Encryption.MISSING) {
            throw refusal("The port needs TLS. Turn that on, with the file of the cluster's authority.");
        }
        if (logins == null && !hello.mechanism().isEmpty()) {
            throw refusal(
                    hello.fromNode()
                            ? "It has no auth.secret, and this node has."
                            : "The cluster has no users. Connect without one.");
        }
        if (logins != null && hello.mechanism().isEmpty()) {
            throw refusal(
                    hello.fromNode()
                            ? "It has auth.secret, and this node has not."
                            : "The cluster needs a user and a password.");
        }
        proof = logins == null ? null : logins.beginScram(hello.mechanism());
        if (logins != null && proof == null) {
            throw refusal("The mechanisms are " + String.join(" and ", Scram.MECHANISMS) + ".");
        }
    }

    Hello hello() {
        return hello;
    }

    /** Answers a message of the login, and returns the user once there is one. {@link #confirm} must then follow. */
    @Nullable
    Proven step(byte[] token) throws LoginException {
        if (proof == null) {
            return new Proven(User.ANYONE, null);
        }
        LoginToken answer = new LoginToken(proof.answer(token));
        User user = proof.user();
        if (user == null) {
            send(answer);
            return null;
        }
        if (user != User.NODE && (hello.fromNode() || !hello.actingFor().isEmpty())) {
            throw refusal("Only a holder of the cluster's secret may call as a node.");
        }
        if (!hello.actingFor().isEmpty()) {
            user = requireNonNull(door.logins()).find(hello.actingFor());
        }
        if (user == null) {
            throw new LoginException(Logins.WRONG);
        }
        return new Proven(user, answer);
    }

    /** Tells the caller that it may begin. */
    void confirm(Proven proven) {
        if (proven.last != null) {
            send(proven.last);
        }
    }

    private void send(LoginToken token) {
        Frames.write(
                socket, door.loop().allocator(), Frames.CONNECTION_CALL, Frames.RESPONSE, token, Unpooled.EMPTY_BUFFER);
    }

    private static LoginException refusal(String sentence) {
        return new LoginException(ErrorCode.NOT_AUTHENTICATED.because(sentence));
    }

    record Proven(User user, @Nullable LoginToken last) {}
}
