package io.braid.client;

import java.util.List;
import java.util.OptionalLong;

/**
 * Manages the users of a cluster that has {@code auth.secret}. Every call needs {@link Permission#ADMIN} on the
 * cluster, and a change returns when it holds on all nodes that are up, for open connections too. It is thread-safe.
 */
public interface Users {
    /** Creates a user with no permissions. The password, of 8 to 256 printable ASCII characters, is hashed here. */
    void create(String user, String password);

    void setPassword(String user, String password);

    /** In bytes per second on each node, at least 128 KiB. Empty is no limit. */
    void setWriteQuota(String user, OptionalLong bytesPerSecond);

    /** As {@link #setWriteQuota}, for what the user fetches. */
    void setReadQuota(String user, OptionalLong bytesPerSecond);

    void delete(String user);

    /** Granting what the user has changes nothing. */
    void grant(String user, Resource resource, Permission... permissions);

    /**
     * Takes back what was granted on exactly this resource, and returns whether there was any of it. A grant on a
     * shorter prefix stays.
     */
    boolean revoke(String user, Resource resource, Permission... permissions);

    UserInfo describe(String user);

    /** In order of name, without the built-in {@code admin}. */
    List<UserInfo> list();
}
