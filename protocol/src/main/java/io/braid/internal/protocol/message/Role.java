package io.braid.internal.protocol.message;

/** The three jobs that a node can have. */
public enum Role {
    BROKER,
    BACKUP,
    COORDINATOR
}
