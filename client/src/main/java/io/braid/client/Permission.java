package io.braid.client;

/** What a user may do with a {@link Resource}. Whoever has any permission on one may list and describe it. */
public enum Permission {
    /** Read a stream's records, join a consumer group and set its positions, or see the cluster's status. */
    READ,
    /** Add records to a stream, set a consumer group's positions, or use and end a transactional id's transactions. */
    WRITE,
    /** Create a stream and, together with {@link #WRITE}, seal it. */
    CREATE,
    /** All of the others. Also alter, trim, seal and delete, and on the cluster manage nodes and users. */
    ADMIN
}
