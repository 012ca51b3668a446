package io.braid.internal.protocol.tls;

import io.braid.internal.protocol.access.Login;
import org.jspecify.annotations.Nullable;

/** How a process calls nodes. Either part is null where it goes without. */
public record Credentials(@Nullable Tls tls, @Nullable Login login) {
    public static final Credentials NONE = new Credentials(null, null);
}
