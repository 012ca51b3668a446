package io.braid.internal.broker.read;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One consumer's cursors over the lanes of one log.
 *
 * <p>A cursor is in one place at a time: in the ready queue, watching its lane, or waiting for a replica. Answering a
 * fetch looks only at the ready queue, so idle lanes cost nothing.
 */
final class FetchSession {
    private static final int MAX_RESPONSE_BYTES = 4 << 20;

    /** A session takes as much of the heap as so many cursors. */
    private static final int WEIGHT = 4;

    private record Waiting(Reply<Fetch.Result> reply, int maxBytes, Fetch.Manner manner, int laneBytes) {}

    private final Tenure tenure;
    private final Lanes lanes;
    private final VirtualLog log;
    private final ReadAhead readAhead;
    private final FetchResponse response;
    private final OncePerTurn wake;
    private final Runnable onFirstAnswer;
    private final Runnable retry = this::answerIfReady;
    private final Consumer<Cursor> onNews = this::onNews;
    private final Long2ObjectHashMap<Cursor> cursors = new Long2ObjectHashMap<>();
    private final ArrayDeque<Cursor> ready = new ArrayDeque<>();
    private @Nullable Waiting waiting;
    private Loop.@Nullable Timer deadline;
    private int nextSequence;
    private long lastActiveNanos;

    FetchSession(History history, Lanes lanes, VirtualLog log, Runnable onFirstAnswer) {
        this.onFirstAnswer = onFirstAnswer;
        this.tenure = history.tenure();
        this.lanes = lanes;
        this.log = log;
        this.readAhead = new ReadAhead(history, lanes, this::seemsAbandoned);
        this.response = new FetchResponse(tenure.core());
        this.wake = new OncePerTurn(tenure.core().loop(), this::answerIfReady);
        tenure.core().cursors().add(WEIGHT);
    }

    int nextSequence() {
        return nextSequence;
    }

    boolean isEmpty() {
        return cursors.isEmpty();
    }

    long idleNanos() {
        return waiting != null ? 0 : tenure.core().loop().nanoTime() - lastActiveNanos;
    }

    void fetch(Fetch fetch, Reply<Fetch.Result> reply) {
        answer();
        nextSequence++;
        for (int i = 0; i < fetch.laneIds().length; i++) {
            move(fetch.laneIds()[i], fetch.offsets()[i], fetch);
        }
        // A closed cursor leaves the queue at its turn, which peeks never give it.
        if (ready.size() > 2 * cursors.size()) {
            ready.removeIf(cursor -> cursor.closed);
        }
        waiting = new Waiting(reply, Math.min(fetch.maxBytes(), MAX_RESPONSE_BYTES), fetch.manner(), fetch.laneBytes());
        answerIfReady();
        // Only a consumer that reads its answer asks again, and may then join a long queue.
        if (fetch.waitMillis() == 0 || cursors.isEmpty() || (nextSequence == 1 && readAhead.leaveLongQueue())) {
            answer();
        } else if (waiting != null) {
            deadline = tenure.schedule(fetch.waitMillis(), this::onDeadline);
        }
    }

    /** Gives back what was read ahead for a consumer that has stopped fetching. It is read again if need be. */
    void dropReadAhead() {
        for (Cursor cursor : ready) {
            if (cursor.readAhead.isReadable()) {
                dropReadAhead(cursor);
            }
        }
    }

    private void dropReadAhead(Cursor cursor) {
        cursor.nextPlace = LaneSearch.UNKNOWN_PLACE;
        readAhead.release(cursor);
    }

    /** A fetch that is waiting gets {@code failure}, or without one an empty response. */
    void close(@Nullable Failure failure) {
        if (waiting != null && failure != null) {
            takeWaiting(waiting).fail(failure);
        }
        answer();
        List.copyOf(cursors.values()).forEach(this::remove);
        readAhead.close();
        tenure.core().responses().forget(retry);
        tenure.core().smallResponses().forget(retry);
        tenure.core().cursors().add(-WEIGHT);
    }

    private void move(long laneId, long offset, Fetch fetch) {
        Cursor old = cursors.get(laneId);
        if (old != null) {
            remove(old);
        }
        if (offset == Fetch.REMOVE) {
            return;
        }
        Lane lane = lanes.get(laneId);
        if (lane == null) {
            response.addFailure(new Fetch.LaneFailure(laneId, Lanes.UNKNOWN_LANE, 0));
            return;
        }
        if (fetch.manner() == Fetch.Manner.MARKED) {
            response.mark(lane);
        }
        Cursor cursor = new Cursor(lane, offset, fetch.uncommitted(), onNews);
        cursors.put(laneId, cursor);
        tenure.core().cursors().add(1);
        if (offset <= lane.durableOffset() || lane.hasMoved()) {
            ready.add(cursor);
        } else {
            log.proveOwnership(Reply.of(done -> checkRange(cursor), failure -> {
                cursor.failure = failure;
                onNews(cursor);
            }));
        }
    }

    /** Only the proven owner may call an offset out of range: a later one might have written that far. */
    private void checkRange(Cursor cursor) {
        long end = cursor.lane.durableOffset();
        if (cursor.offset > end) {
            cursor.failure = requireNonNullElse(
                    LaneEnds.doubt(cursor.lane),
                    ErrorCode.OFFSET_OUT_OF_RANGE.because(
                            "Offset " + cursor.offset + " is past the end of the lane, which is at " + end + "."));
        }
        onNews(cursor);
    }

    private void remove(Cursor cursor) {
        cursors.remove(cursor.lane.id());
        tenure.core().cursors().add(-1);
        cursor.closed = true;
        cursor.lane.unwatch(cursor);
        readAhead.release(cursor);
    }

    private void onNews(Cursor cursor) {
        if (!cursor.closed) {
            ready.add(cursor);
            wake.request();
        }
    }

    private void answerIfReady() {
        if (waiting == null) {
            yieldReadAhead();
            return;
        }
        // Consumers that do not read may hold that budget for long, and one after another.
        boolean small = !ready.isEmpty() && !tenure.core().responses().admits(retry);
        if (small && !tenure.core().smallResponses().admits(retry)) {
            return;
        }
        if (waiting.manner == Fetch.Manner.PEEK) {
            readAhead.startReads();
            if (!ready.isEmpty()) {
                answer();
            }
            return;
        }
        boolean marked = waiting.manner == Fetch.Manner.MARKED;
        int turns = waiting.laneBytes > 0 ? ready.size() : Integer.MAX_VALUE;
        response.begin(waiting.maxBytes, ready.size(), waiting.laneBytes, small);
        for (; turns > 0 && !ready.isEmpty() && !response.isFull(); turns--) {
            Cursor cursor = ready.remove();
            if (!cursor.closed) {
                if (marked) {
                    response.mark(cursor.lane);
                }
                serve(cursor);
            }
        }
        readAhead.startReads();
        boolean needsFullTurn = small && response.isFull();
        if (!response.isEmpty() || (marked && !needsFullTurn)) {
            answer();
            yieldReadAhead();
        }
    }

    /** Nothing shows yet that its consumer reads what it is sent. */
    private boolean seemsAbandoned() {
        return waiting == null && nextSequence == 1;
    }

    private void yieldReadAhead() {
        if (seemsAbandoned() && readAhead.isScarce()) {
            dropReadAhead();
        }
    }

    /** Gives the cursor one turn, and puts it where it belongs next. */
    private void serve(Cursor cursor) {
        if (endIfOver(cursor)) {
            return;
        }
        long before = cursor.offset;
        response.beginTurn();
        if (cursor.readAhead.isReadable()) {
            cursor.sendReadAhead(response);
            if (!cursor.readAhead.isReadable()) {
                readAhead.release(cursor);
            } else if (cursor.isCaughtUp()) {
                // A prepared transaction may hold it here for days.
                dropReadAhead(cursor);
            }
        } else if (!cursor.isCaughtUp() && cursor.findInMemory()) {
            cursor.sendFromMemory(response);
        }
        if (cursor.isCaughtUp() || cursor.failure != null) {
            if (!endIfOver(cursor)) {
                cursor.lane.watch(cursor);
            }
        } else if (!cursor.readAhead.isReadable() && !cursor.findInMemory()) {
            readAhead.fill(cursor);
        } else if (cursor.offset == before) {
            // Its chunk did not fit. It goes first next time, or small chunks could keep a large one out for ever.
            ready.addFirst(cursor);
        } else {
            ready.addLast(cursor);
        }
    }

    private boolean endIfOver(Cursor cursor) {
        Fetch.LaneFailure ending = cursor.ending();
        if (ending != null) {
            response.addFailure(ending);
            remove(cursor);
        }
        return ending != null;
    }

    /** Those who peek do not watch the coordinator, and would wait for ever at a broker that has been cut off. */
    private void onDeadline() {
        if (waiting != null && waiting.manner == Fetch.Manner.PEEK) {
            Reply<Fetch.Result> reply = takeWaiting(waiting);
            log.proveOwnership(Reply.of(done -> reply.ok(new Fetch.Result(List.of())), reply::fail));
        } else {
            answer();
        }
    }

    /** Ends the fetch that is waiting, if there is one. */
    void answer() {
        if (waiting != null) {
            response.send(takeWaiting(waiting));
        }
    }

    private Reply<Fetch.Result> takeWaiting(Waiting fetch) {
        waiting = null;
        if (nextSequence == 1) {
            onFirstAnswer.run();
        }
        lastActiveNanos = tenure.core().loop().nanoTime();
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
        return fetch.reply;
    }
}
