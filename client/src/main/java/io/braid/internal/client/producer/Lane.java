package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.SendException;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.entry.Sequence;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One producer's chunks for one lane, from closing to outcome, in order. Owned by the loop.
 *
 * <p>After a failure that may pass, the lane waits until none of its chunks is in flight, rests, and starts again from
 * its oldest chunk, alone at first. So a chunk is in one request at most, and a broker that is down gets little to
 * refuse.
 */
final class Lane {
    /** The list that the lane is in, with its neighbours there. */
    @Nullable
    LaneList list;

    @Nullable
    Lane previous;

    @Nullable
    Lane next;

    /** Whether the {@link Backlog} has it. */
    boolean inBacklog;

    private final Dispatcher dispatcher;
    private final OutboundStream stream;
    private final StreamLane name;

    private final long laneId;
    private final LaneBuffer buffer;
    private Route.Log log;
    private BrokerQueue broker;
    private @Nullable PendingChunk oldest;
    private @Nullable PendingChunk newest;
    private @Nullable PendingChunk unsent;
    private boolean hasOpenChunk;
    private long openedNanos;
    private int nextSequence;
    private int sequencedChunks;
    private int chunksInFlight;
    private boolean failed;
    private boolean probing;
    private @Nullable Failure trouble;
    private @Nullable BraidException lookupRefusal;

    Lane(Dispatcher dispatcher, OutboundStream stream, StreamLane name, Route route) {
        this.dispatcher = dispatcher;
        this.stream = stream;
        this.name = name;

        this.laneId = route.laneId(name);
        this.log = route.log(name);
        this.broker = dispatcher.queueOf(route.log(name).broker());
        this.buffer = new LaneBuffer(this, dispatcher.accumulator());
    }

    /** For any thread. */
    LaneBuffer buffer() {
        return buffer;
    }

    /** For any thread. */
    void onChunkClosed() {
        stream.onChunkClosed(name.streamlet());
    }

    int logId() {
        return log.logId();
    }

    long streamId() {
        return LaneId.streamId(laneId);
    }

    boolean isEmpty() {
        return oldest == null && !hasOpenChunk;
    }

    /** When the chunk that would be sent next was opened. */
    long waitingSinceNanos() {
        return unsent != null ? unsent.openedNanos() : openedNanos;
    }

    String streamName() {
        return name.stream();
    }

    boolean isAt(BrokerQueue queue) {
        return broker == queue;
    }

    Route.Log log() {
        return log;
    }

    /** Returns whether the lane has moved. */
    boolean follow(Route route) {
        forgetRefusals();
        Route.Log former = log;
        follow(route.log(name));
        return !log.equals(former);
    }

    /** A lane that has moved has no reason to rest any longer. */
    void follow(Route.Log present) {
        boolean moved = !present.equals(log);
        log = present;
        broker = dispatcher.queueOf(present.broker());
        if (moved && failed && chunksInFlight == 0) {
            endRest();
        } else {
            file();
        }
    }

    /** Takes over what the senders have closed. */
    void collect(boolean closeOpen) {
        buffer.collect(closeOpen);
        file();
    }

    /** Called by the buffer, under its lock. */
    void receive(@Nullable PendingChunk first, @Nullable PendingChunk last, @Nullable PendingChunk open) {
        if (first != null) {
            if (newest == null) {
                oldest = first;
            } else {
                newest.next = first;
            }
            newest = last;
            unsent = unsent == null ? first : unsent;
        }
        hasOpenChunk = open != null;
        openedNanos = open == null ? 0 : open.openedNanos();
    }

    /** Adds as many chunks as may be sent. Returns false when the call has no room for the next. */
    boolean sendInto(ProduceCall call) {
        while (unsent != null && maySend() && call.hasRoomFor(unsent)) {
            PendingChunk chunk = unsent;
            if (chunk.sequence == PendingChunk.NO_SEQUENCE) {
                dispatcher.finish(chunk, nextSequence);
                nextSequence = Sequence.add(nextSequence, chunk.records());
                sequencedChunks++;
            }
            dispatcher
                    .sealer()
                    .address(chunk.bytes(), laneId, requireNonNull(oldest).sequence, dispatcher.transaction());
            chunk.inFlight = true;
            chunksInFlight++;
            call.add(this, chunk);
            do {
                unsent = unsent.next;
            } while (unsent != null && unsent.hasOutcome());
        }
        boolean hadRoom = unsent == null || !maySend();
        // To the back of the queue, so that a busy lane cannot fill every request.
        LaneList.leave(this);
        file();
        return hadRoom;
    }

    void onStored(PendingChunk chunk, long offset) {
        forgetRefusals();
        if (probing) {
            probing = false;
            if (isDiskFull()) {
                dispatcher.accumulator().setTrouble(null);
            }
            trouble = null;
            broker.onRecovery();
        }
        if (!chunk.hasOutcome()) {
            chunk.offset = offset;
        }
        onAnswer(chunk);
    }

    void onRefused(PendingChunk chunk, Failure refusal, boolean mayHaveBeenStored) {
        chunk.mayHaveBeenStored |= mayHaveBeenStored;
        if (Errors.isRetriable(refusal)) {
            noteFailure(refusal);
        } else if (!chunk.hasOutcome()) {
            chunk.failure = Errors.ofSend(Errors.ofWrite(name.stream(), refusal), chunk.mayHaveBeenStored);
        }
        onAnswer(chunk);
        failBoundChunks();
    }

    /** Stops sending until the lane has rested. */
    void pause(Failure cause) {
        noteFailure(cause);
        file();
    }

    void endRest() {
        failed = false;
        probing = true;
        unsent = oldest;
        LaneList.leave(this);
        file();
    }

    /** Gives up on the chunks that were opened before {@code cutoffNanos}. Their sequences are never used again. */
    void expire(long cutoffNanos, String timedOut) {
        if (hasOpenChunk && openedNanos - cutoffNanos <= 0) {
            buffer.collect(true);
        }
        for (PendingChunk chunk = oldest; chunk != null && chunk.openedNanos() - cutoffNanos <= 0; chunk = chunk.next) {
            giveUp(
                    chunk,
                    isDiskFull() ? Reason.DISK_FULL : Reason.UNAVAILABLE,
                    timedOut + (trouble == null ? "The broker was too slow." : trouble.message()));
        }
        report();
    }

    /**
     * The refusal may be older than a grant, so it binds only the chunks that an earlier one found here: those are
     * older than its lookup. Returns whether there are others, which need one more lookup.
     */
    boolean onLookupRefused(BraidException cause) {
        lookupRefusal = cause;
        buffer.collect(true);
        for (PendingChunk chunk = oldest; chunk != null; chunk = chunk.next) {
            chunk.refusedLookups++;
        }
        failBoundChunks();
        return newest != null && newest.refusedLookups == 1;
    }

    /** Fails every chunk, and takes no more. */
    void retire(BraidException cause) {
        buffer.retire();
        abandon(cause);
    }

    /** Fails every chunk. Their sequences are never used again. */
    void abandon(BraidException cause) {
        buffer.collect(true);
        for (PendingChunk chunk = oldest; chunk != null; chunk = chunk.next) {
            giveUp(chunk, cause.reason(), String.valueOf(cause.getMessage()));
        }
        report();
    }

    /** Closes the open chunk. The result completes when every chunk so far has been reported. */
    CompletableFuture<Void> flush() {
        collect(true);
        if (newest == null) {
            return CompletableFuture.completedFuture(null);
        }
        if (newest.reported == null) {
            newest.reported = new CompletableFuture<>();
        }
        return newest.reported;
    }

    private void noteFailure(Failure cause) {
        if (cause.is(ErrorCode.DISK_FULL)) {
            trouble = cause;
            dispatcher.accumulator().setTrouble(cause.message());
        } else if (!failed && !cause.is(ErrorCode.OUT_OF_ORDER)) {
            trouble = cause;
            dispatcher.router().refresh(this, cause);
        }
        failed = true;
    }

    /** A chunk in flight may yet be stored, so it and those behind it wait for its call to end. */
    private void failBoundChunks() {
        BraidException cause = lookupRefusal;
        if (cause == null) {
            return;
        }
        for (PendingChunk chunk = oldest;
                chunk != null && chunk.refusedLookups > 1 && !chunk.inFlight;
                chunk = chunk.next) {
            giveUp(chunk, cause.reason(), String.valueOf(cause.getMessage()));
        }
        report();
    }

    /** A route or a stored chunk is a sign that the permission is back. */
    private void forgetRefusals() {
        if (lookupRefusal != null) {
            lookupRefusal = null;
            for (PendingChunk chunk = oldest; chunk != null; chunk = chunk.next) {
                chunk.refusedLookups = 0;
            }
        }
    }

    private boolean isDiskFull() {
        return trouble != null && trouble.is(ErrorCode.DISK_FULL);
    }

    private static void giveUp(PendingChunk chunk, Reason reason, String message) {
        if (!chunk.hasOutcome()) {
            chunk.failure = new SendException(reason, message, chunk.mayHaveBeenStored || chunk.inFlight);
        }
    }

    private void onAnswer(PendingChunk chunk) {
        chunk.inFlight = false;
        chunksInFlight--;
        report();
    }

    /** Reports outcomes from the oldest chunk on, so that they keep their order whichever came first. */
    private void report() {
        while (oldest != null && oldest.hasOutcome()) {
            PendingChunk chunk = oldest;
            oldest = chunk.next;
            newest = oldest == null ? null : newest;
            if (chunk.sequence != PendingChunk.NO_SEQUENCE) {
                sequencedChunks--;
            }
            while (unsent != null && unsent.hasOutcome()) {
                unsent = unsent.next;
            }
            CompletableFuture<Void> reported = chunk.reported;
            chunk.report(name.stream(), name.streamlet(), name.lane(), dispatcher.outcomes());
            // A call that is still to be answered refers to a chunk that was given up in flight.
            dispatcher.accumulator().pool().give(chunk, !chunk.inFlight);
            if (reported != null) {
                reported.complete(null);
            }
        }
        file();
    }

    /** The broker remembers a limited number of chunks from the oldest on, answered or not. */
    private boolean maySend() {
        if (failed || (probing && chunksInFlight > 0)) {
            return false;
        }
        return sequencedChunks < Limits.MAX_UNACKNOWLEDGED_CHUNKS_PER_LANE
                || (unsent != null && unsent.sequence != PendingChunk.NO_SEQUENCE);
    }

    /** Puts the lane where its state says that it belongs. */
    private void file() {
        if (failed && chunksInFlight == 0) {
            if (isDiskFull()) {
                broker.awaitDisks(this);
            } else {
                broker.rest(this);
            }
        } else if (maySend() && unsent != null) {
            broker.ready().add(this);
        } else if (maySend() && hasOpenChunk) {
            broker.lingering().add(this);
        } else {
            LaneList.leave(this);
        }
    }
}
