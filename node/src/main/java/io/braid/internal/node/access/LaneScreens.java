package io.braid.internal.node.access;

import io.braid.internal.broker.core.Refusals;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges the requests that name lanes by id. */
final class LaneScreens {
    /** No stream has the id 0. */
    private static final long NO_LANE = 0;

    private LaneScreens() {}

    /** Refuses all for one lane. An id without a stream might get one on the way, so another goes in its place. */
    static <R> Verdict<R> all(
            Check check, Grant.@Nullable Action action, long[] laneIds, Function<long[], Request<R>> request) {
        if (laneIds.length > Limits.MAX_LANES_PER_REQUEST) {
            return Verdict.refused(Refusals.TOO_MANY_LANES);
        }
        long[] known = new long[laneIds.length];
        for (int i = 0; i < laneIds.length; i++) {
            Failure refusal = check.onLane(action, laneIds[i]);
            if (refusal != null && !refusal.is(ErrorCode.UNKNOWN_LANE)) {
                return Verdict.refused(refusal);
            }
            known[i] = refusal == null ? laneIds[i] : NO_LANE;
        }
        return Verdict.of(request.apply(known), null);
    }

    /**
     * A session remembers its lanes, so each is checked only as it comes in. The session is therefore tied to the
     * connection, which ends when a permission is taken away.
     */
    static Verdict<Fetch.Result> fetch(Check check, Fetch request) {
        if (request.laneIds().length > Limits.MAX_LANES_PER_REQUEST) {
            return Verdict.refused(Refusals.TOO_MANY_LANES);
        }
        long[] offsets = request.offsets().clone();
        List<Fetch.LaneFailure> refused = new ArrayList<>(0);
        for (int i = 0; i < Math.min(offsets.length, request.laneIds().length); i++) {
            Failure refusal = offsets[i] == Fetch.REMOVE ? null : check.onLane(Grant.Action.READ, request.laneIds()[i]);
            if (refusal != null) {
                offsets[i] = Fetch.REMOVE;
                refused.add(new Fetch.LaneFailure(request.laneIds()[i], refusal, 0));
            }
        }
        Fetch allowed = new Fetch(
                request.logId(),
                request.sessionId() ^ check.sessionKey(),
                request.sequence(),
                request.laneIds(),
                offsets,
                check.user().reads().limit(request.maxBytes()),
                refused.isEmpty() ? request.waitMillis() : 0,
                request.uncommitted(),
                request.manner(),
                request.laneBytes());
        return Verdict.edited(allowed, result -> {
            refused.addAll(result.failures());
            return new Fetch.Result(refused, result.skips(), result.marks());
        });
    }
}
