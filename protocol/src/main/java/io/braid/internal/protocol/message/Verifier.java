package io.braid.internal.protocol.message;

/** What SCRAM keeps of a password for one mechanism. It cannot be used to log in. It is stored. */
public record Verifier(String mechanism, byte[] salt, int iterations, byte[] storedKey, byte[] serverKey) {
    @Override
    public String toString() {
        return mechanism;
    }
}
