package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Drops index runs, and makes the log's draft a new one, on the terms of {@link SwapSegments}. Fails with
 * {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param added none, or the draft with its length
 * @param droppedIds those that are gone already are passed over
 */
public record CommitIndex(int logId, int epoch, List<IndexRun> added, long[] droppedIds)
        implements Request<SwapSegments.Result> {}
