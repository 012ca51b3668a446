package io.braid.client;

/** A run of a lane's records, which {@link Consumer.Builder#ranges} can read on its own. */
public interface GroupInfo {
    /** Rises within the lane. */
    int number();

    /** The offsets that could be read of it when it was listed. */
    LaneRange range();

    /** Whether it takes no more records. */
    boolean isClosed();
}
