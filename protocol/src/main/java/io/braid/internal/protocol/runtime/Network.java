package io.braid.internal.protocol.runtime;

import io.braid.internal.protocol.access.Login;
import org.jspecify.annotations.Nullable;

/** Opens sockets that belong to one loop. */
public interface Network {
    /** Returns at once. Writes wait for the connection, and a failure to connect arrives later as a close. */
    Socket connect(Address address, Socket.Listener listener);

    /** Who this process says it is to the nodes that it calls, or null for nobody. */
    default @Nullable Login login() {
        return null;
    }
}
