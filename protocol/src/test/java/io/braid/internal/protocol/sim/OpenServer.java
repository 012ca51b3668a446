package io.braid.internal.protocol.sim;

import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Server;
import java.util.function.BooleanSupplier;

/** Welcomes every caller to one endpoint. */
public record OpenServer(Endpoint endpoint) implements Server {
    @Override
    public Failure refusal(Hello hello) {
        return null;
    }

    @Override
    public Endpoint endpoint(Hello hello, User user, BooleanSupplier isGone) {
        return endpoint;
    }
}
