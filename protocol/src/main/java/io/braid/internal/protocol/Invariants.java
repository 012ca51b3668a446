package io.braid.internal.protocol;

/** Checks that stay on in production. A node that breaks one stops rather than store something wrong. */
public final class Invariants {
    private Invariants() {}

    public static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("Broken invariant: " + invariant);
        }
    }
}
