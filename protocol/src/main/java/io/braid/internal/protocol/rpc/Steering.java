package io.braid.internal.protocol.rpc;

import org.jspecify.annotations.Nullable;

/** Says which of a node's other cores the connections of one {@link Door} belong on. It is used on that door's loop. */
public interface Steering {
    /** For a server that has one loop. */
    Steering NONE = new Steering() {
        @Override
        public Tally newTally() {
            return (logId, bytes) -> {};
        }

        @Override
        public @Nullable Door doorOf(int core) {
            return null;
        }
    };

    Tally newTally();

    /** Null unless that is another core, and connections may move. */
    @Nullable
    Door doorOf(int core);

    /** A connection has left for another door. */
    default void onMoved() {}

    /** One connection's bytes, by the core that they are for. */
    interface Tally {
        /** Bytes of chunks have gone to a log, or have come from it. */
        void count(int logId, int bytes);

        /** Asked once in a round: where the connection should go, or null. */
        default @Nullable Door betterDoor() {
            return null;
        }
    }
}
