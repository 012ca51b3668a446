package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.runtime.Socket;
import java.util.function.Function;

/** A connection that can go on behind another {@link Door}. */
public interface Traveller {
    /** Has its requests end soon. Returns false when one of them may wait for long. */
    boolean hurry();

    /** Whether every request that it has taken is answered. */
    boolean isIdle();

    /**
     * Lets go of all but the socket. The result is called on the loop of {@code target}, and makes the connection that
     * goes on there.
     */
    Function<Socket, Socket.Listener> leaveFor(Door target);
}
