package io.braid.client;

import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** A user, without the password. */
public interface UserInfo {
    String name();

    /** What it has been granted, in the order of that. */
    Map<Resource, Set<Permission>> permissions();

    /** The bytes of records per second that it may send to each node. */
    OptionalLong writeQuota();

    /** The bytes of records per second that it may fetch from each node. */
    OptionalLong readQuota();
}
