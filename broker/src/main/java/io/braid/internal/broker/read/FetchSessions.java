package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The fetch sessions of one log: starts them, finds them, and ends those whose consumers have gone. */
public final class FetchSessions {
    private static final int SWEEP_MILLIS = 1000;
    private static final long READ_AHEAD_IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long SESSION_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final int MAX_SESSIONS_PER_LOG = 100_000;
    private static final int MAX_ASKED_ONCE = 1024;
    private static final Failure LOST = ErrorCode.SESSION_LOST.because("The broker has no such fetch session.");

    private final History history;
    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final Map<Long, FetchSession> sessions = new LinkedHashMap<>();

    /** The sessions that have had one answer and not asked again, oldest first. Past a limit they make room. */
    private final Set<Long> askedOnce = new LinkedHashSet<>();

    private boolean sweepScheduled;

    public FetchSessions(History history, Lanes lanes, VirtualLog log) {
        this.history = history;
        this.tenure = history.tenure();
        this.lanes = lanes;
        this.log = log;
        tenure.onEnd(() -> List.copyOf(sessions.keySet()).forEach(id -> end(id, Tenure.notOwner(tenure.logId()))));
    }

    public void fetch(Fetch fetch, Reply<Fetch.Result> reply) {
        FetchSession session = sessions.get(fetch.sessionId());
        if (fetch.manner() == Fetch.Manner.PROMPT) {
            if (session != null) {
                session.answer();
            }
            reply.ok(new Fetch.Result(List.of()));
            return;
        }
        Failure refusal = refusal(fetch, session);
        if (refusal != null) {
            end(fetch.sessionId(), LOST);
            reply.fail(refusal);
            return;
        }
        if (fetch.maxBytes() == 0) {
            end(fetch.sessionId(), null);
            reply.ok(new Fetch.Result(List.of()));
            return;
        }
        if (session == null) {
            session = start(fetch.sessionId());
        } else if (fetch.sequence() == 1) {
            session.answer();
            askedOnce.remove(fetch.sessionId());
        }
        session.fetch(fetch, reply);
        if (session.isEmpty()) {
            end(fetch.sessionId(), null);
        }
    }

    private FetchSession start(long sessionId) {
        if (askedOnce.size() >= MAX_ASKED_ONCE) {
            end(askedOnce.iterator().next(), null);
        }
        FetchSession session = new FetchSession(history, lanes, log, () -> askedOnce.add(sessionId));
        sessions.put(sessionId, session);
        scheduleSweep();
        return session;
    }

    private @Nullable Failure refusal(Fetch fetch, @Nullable FetchSession session) {
        if (fetch.laneIds().length != fetch.offsets().length
                || LongStream.of(fetch.offsets()).anyMatch(offset -> offset < Fetch.REMOVE)
                || fetch.maxBytes() < 0
                || fetch.waitMillis() < 0) {
            return ErrorCode.INVALID_REQUEST.because("A fetch needs one offset per lane, and no negative numbers.");
        }
        if (fetch.laneIds().length > Limits.MAX_LANES_PER_REQUEST
                || fetch.waitMillis() > Limits.MAX_FETCH_WAIT_MILLIS) {
            return ErrorCode.LIMIT_EXCEEDED.because("A fetch may name " + Limits.MAX_LANES_PER_REQUEST
                    + " lanes and wait for " + Limits.MAX_FETCH_WAIT_MILLIS + " ms.");
        }
        if (fetch.maxBytes() == 0) {
            return null;
        }
        if (fetch.sequence() != (session == null ? 0 : session.nextSequence())) {
            return LOST;
        }
        if (!tenure.core().cursors().hasRoom(fetch.laneIds().length)
                || (session == null && sessions.size() == MAX_SESSIONS_PER_LOG)) {
            return ErrorCode.UNAVAILABLE.because("The broker has as many readers as it allows: " + MAX_SESSIONS_PER_LOG
                    + " per log, on " + tenure.core().cursors().limit() + " lanes in all per core.");
        }
        return null;
    }

    private void end(long sessionId, @Nullable Failure failure) {
        FetchSession session = sessions.remove(sessionId);
        if (session != null) {
            session.close(failure);
        }
        askedOnce.remove(sessionId);
    }

    private void scheduleSweep() {
        if (!sweepScheduled && !sessions.isEmpty()) {
            sweepScheduled = true;
            tenure.schedule(SWEEP_MILLIS, this::sweep);
        }
    }

    private void sweep() {
        sweepScheduled = false;
        new LinkedHashMap<>(sessions).forEach((sessionId, session) -> {
            if (session.idleNanos() > SESSION_IDLE_NANOS) {
                end(sessionId, null);
            } else if (session.idleNanos() > READ_AHEAD_IDLE_NANOS) {
                session.dropReadAhead();
            }
        });
        scheduleSweep();
    }
}
