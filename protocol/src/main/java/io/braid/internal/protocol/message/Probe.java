package io.braid.internal.protocol.message;

/**
 * A voter asks a node whether it is there. The node answers after {@code waitMillis}, so a standing probe costs nothing
 * and yet ends at once when the node's process does.
 *
 * @param leading whether the voter leads, which turns the node away from a leader that no longer answers
 */
public record Probe(int voterId, boolean leading, int waitMillis) implements Request<Done> {
    public static final int MAX_WAIT_MILLIS = 60_000;
}
