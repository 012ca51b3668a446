package io.braid.internal.protocol.runtime;

/** Opens sockets that belong to one loop. */
public interface Network {
    /** Returns at once. Writes wait for the connection, and a failure to connect arrives later as a close. */
    Socket connect(Address address, Socket.Listener listener);
}
