package io.braid.internal.protocol.runtime;

import io.netty.buffer.ByteBuf;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream of bytes in each direction, used only on its loop. */
public interface Socket {
    /** Takes over {@code bytes}. Everything written in one turn of the loop leaves together. */
    void write(ByteBuf bytes);

    /** False while the peer is behind with reading what was written. */
    boolean isWritable();

    void setReading(boolean reading);

    /** What has been written and has not left yet. */
    default long unsentBytes() {
        return 0;
    }

    /** Roughly how much has left in all. */
    default long sentBytes() {
        return 0;
    }

    /** Of an accepted socket, once its first bytes have come. */
    default Encryption encryption() {
        return Encryption.OFF;
    }

    enum Encryption {
        OFF,
        ON,
        /** The port has TLS and the caller does not. It is to be told so, and nothing else. */
        MISSING
    }

    /**
     * Takes an accepted socket that is not reading, and has sent all, to another loop. Its listener hears nothing more.
     * {@code arrival} makes the next one there, which gets {@code unread} first.
     */
    default void moveTo(Loop target, ByteBuf unread, Function<Socket, Listener> arrival) {
        throw new UnsupportedOperationException("Only an accepted socket can move.");
    }

    /** Closes after one attempt to send what was written. The listener hears nothing more. */
    void close();

    /** Hears from a socket, never from within a call to it. */
    interface Listener {
        /** Takes over {@code bytes}. */
        void onBytes(ByteBuf bytes);

        /**
         * An empty buffer for the next bytes, if the listener has their place ready, which spares them a copy. The
         * socket takes it over, and passes it to {@link #onBytes} if any come.
         */
        default @Nullable ByteBuf room() {
            return null;
        }

        default void onWritable() {}

        /** {@code connected} is false when the connection never came about, so that nothing was sent. */
        void onClosed(String reason, boolean connected);

        /** In place of {@link #onClosed}, when TLS has failed in a way that trying again does not mend. */
        default void onDistrust(String reason) {
            onClosed(reason, false);
        }
    }
}
