package io.braid.internal.kafka.login;

import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Verifier;
import org.jspecify.annotations.Nullable;

/** Where passwords are looked up. */
public interface Directory {
    /** Who a caller says it is. Where there is no such user, the verifier is one that no password fits. */
    record Claim(@Nullable User user, Verifier verifier) {}

    Claim claim(String name, String mechanism) throws LoginException;

    /** For a caller that has sent its password. It takes milliseconds, as many for an unknown user. */
    User check(String name, String password) throws LoginException;
}
