package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a {@link ServerConnection} serves. */
public interface Server {
    /** Says why the caller is not welcome, or returns null when it is. */
    @Nullable
    Failure refusal(Hello hello);

    /** The endpoint that answers a welcome caller. It need not carry out what waits once the caller {@code isGone}. */
    Endpoint endpoint(Hello hello, User user, BooleanSupplier isGone);

    /** The same server, for the same caller behind another door. */
    default Server behind(Door door) {
        return this;
    }
}
