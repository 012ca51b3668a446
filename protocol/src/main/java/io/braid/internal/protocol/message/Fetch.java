package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Reads from the lanes of one log, within a session in which the broker remembers each lane's position and moves it
 * past what it sends. A fetch names only the lanes that change, so its cost follows the lanes that have news.
 *
 * <p>The response's payload is whole chunks, in order within each lane. The first after a move may start before the
 * offset asked for. A new fetch ends one of the same session that is still waiting, with an empty response. A session
 * ends when it has no lanes left, or after half a minute without a fetch.
 *
 * @param sessionId random; take a new one after any failure
 * @param sequence 0 starts the session, and each later fetch counts up by one
 * @param offsets where to read each of {@code laneIds} from now on, or {@link #REMOVE}
 * @param maxBytes exceeded only by a first chunk that is larger; 0 ends the session
 * @param uncommitted whether the lanes that this fetch names are read with their open and aborted transactions
 * @param laneBytes 0, or how much of one lane a response may have, unless its first chunk there is larger
 */
public record Fetch(
        int logId,
        long sessionId,
        int sequence,
        long[] laneIds,
        long[] offsets,
        int maxBytes,
        int waitMillis,
        boolean uncommitted,
        Manner manner,
        int laneBytes)
        implements Request<Fetch.Result> {
    public static final long REMOVE = -1;

    public enum Manner {
        PLAIN,
        /**
         * The response has the marks of the lanes that the fetch names, and of those that have had news. It waits only
         * for its turn at the memory for responses.
         */
        MARKED,
        /** The response is empty, and comes as soon as a fetch would find something to do. */
        PEEK,

        /** It only has the session's waiting fetch answered now, whatever its own sequence. */
        PROMPT
    }

    public Fetch(
            int logId,
            long sessionId,
            int sequence,
            long[] laneIds,
            long[] offsets,
            int maxBytes,
            int waitMillis,
            boolean uncommitted) {
        this(logId, sessionId, sequence, laneIds, offsets, maxBytes, waitMillis, uncommitted, Manner.PLAIN, 0);
    }

    /** Of committed records. */
    public Fetch(
            int logId, long sessionId, int sequence, long[] laneIds, long[] offsets, int maxBytes, int waitMillis) {
        this(logId, sessionId, sequence, laneIds, offsets, maxBytes, waitMillis, false);
    }

    /** The request that ends this one's wait. */
    public Fetch prompt() {
        return new Fetch(logId, sessionId, 1, new long[0], new long[0], 0, 0, uncommitted, Manner.PROMPT, 0);
    }

    /**
     * After whatever chunks the payload has of it, a lane takes its skips, and then its failure, by which it leaves.
     */
    public record Result(List<LaneFailure> failures, List<Skip> skips, List<Mark> marks) {
        public Result(List<LaneFailure> failures) {
            this(failures, List.of(), List.of());
        }
    }

    /** Where the log's span of a lane starts, where readers of committed records stop, and where it ends. */
    public record Mark(long laneId, long startOffset, long stableOffset, long endOffset) {}

    /** The lane has nothing more to show before {@code offset}: the rest was aborted. */
    public record Skip(long laneId, long offset) {}

    /**
     * {@code resumeOffset} is where the lane goes on with {@link ErrorCode#DATA_LOST}, its start with
     * {@link ErrorCode#BEHIND_START}, and its end with {@link ErrorCode#SEALED}. Otherwise it is 0.
     */
    public record LaneFailure(long laneId, Failure failure, long resumeOffset) {}
}
