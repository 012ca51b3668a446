package io.braid.internal.protocol.message;

/**
 * Replaces neighbouring links of a log's chain by its draft, which all the draft's replicas have synced, or by nothing.
 * The links must be sealed and lie wholly before the checkpoint, and no replica of the draft may have lost anything
 * since it was allocated. Otherwise nothing changes, but that the draft is dropped. A repeat gets the same answer.
 * Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param replacedIds in the chain's order; without a draft they need not be neighbours
 * @param draftId 0 for none
 */
public record SwapSegments(int logId, int epoch, long[] replacedIds, long draftId, int length)
        implements Request<SwapSegments.Result> {
    public static final int MAX_REPLACED = 1024;

    public record Result(boolean done) {}
}
