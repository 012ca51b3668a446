package io.braid.internal.protocol.message;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user. It is stored.
 *
 * @param verifiers one for each mechanism. Clients are never sent any.
 * @param writeQuota bytes per second on each node, or 0 for no limit, as is {@code readQuota}
 */
public record Account(String name, List<Verifier> verifiers, List<Grant> grants, long writeQuota, long readQuota) {
    /** The user that a node's settings give all permissions. */
    public static final String ADMIN = "admin";

    public static final String BUILT_IN =
            "The user admin is built in: it has every permission, and the password in the setting auth.admin-password.";

    public static final int MAX_GRANTS = 5000;

    /** With less, one full request would keep its connection waiting past a client's time-out. */
    public static final long LEAST_QUOTA = 128 << 10;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._@-]{1,128}");

    /** Why {@code name} cannot be a user's, or null when it can. It is not repeated: it may be a misplaced password. */
    public static @Nullable String nameFault(String name) {
        return NAME.matcher(name).matches()
                ? null
                : "A user's name has 1 to 128 ASCII letters, digits, '.', '_', '@' and '-'.";
    }

    public Account withVerifiers(List<Verifier> others) {
        return new Account(name, others, grants, writeQuota, readQuota);
    }

    public Account withGrants(List<Grant> others) {
        return new Account(name, verifiers, others, writeQuota, readQuota);
    }
}
