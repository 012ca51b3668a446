package io.braid.internal.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * What a voter's port asks of a caller, and what the voter shows to other voters' ports.
 *
 * @param logins null in a cluster without a secret
 */
public record RaftGuard(Credentials credentials, @Nullable Logins logins) {
    public static final RaftGuard NONE = new RaftGuard(Credentials.NONE, null);

    /** Returns the calling end, once both sides are believed. */
    RaftSocket call(SocketChannel channel, Address address, int timeoutMillis) throws IOException {
        Tls tls = credentials.tls();
        RaftSocket socket = new RaftSocket(
                channel, tls == null ? channel.socket() : tls.call(channel.socket(), address), timeoutMillis);
        Login login = credentials.login();
        if (login != null) {
            Login.Exchange exchange = login.begin();
            try {
                for (byte[] token = exchange.first(); token != null; token = exchange.answer(readToken(socket))) {
                    socket.write(RaftTransport.LOGIN, token);
                }
            } catch (LoginException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
        return socket;
    }

    /** Returns the answering end, once the caller has proved that it is a node. */
    RaftSocket answer(SocketChannel channel, int timeoutMillis) throws IOException {
        Tls tls = credentials.tls();
        RaftSocket socket =
                new RaftSocket(channel, tls == null ? channel.socket() : tls.answer(channel.socket()), timeoutMillis);
        if (logins == null) {
            return socket;
        }
        Logins.Proof proof = requireNonNull(logins.beginScram(Scram.SHA_256));
        try {
            while (proof.user() == null) {
                byte[] token = proof.answer(readToken(socket));
                if (proof.user() != null && proof.user() != User.NODE) {
                    throw new LoginException(Logins.WRONG);
                }
                socket.write(RaftTransport.LOGIN, token);
            }
            return socket;
        } catch (LoginException e) {
            throw refuse(socket);
        }
    }

    private static byte[] readToken(RaftSocket socket) throws IOException {
        RaftSocket.Frame frame = socket.read(Limits.MAX_GREETING_BYTES);
        if (frame.kind() != RaftTransport.LOGIN) {
            throw refuse(socket);
        }
        return frame.body();
    }

    private static IOException refuse(RaftSocket socket) throws IOException {
        String reason = "Only a node with the same auth.secret may use the Raft port.";
        socket.write(RaftTransport.FAILURE, reason.getBytes(UTF_8));
        return new IOException(reason);
    }
}
