package io.braid.internal.client.consumer;

import io.braid.internal.client.cluster.BrokerLink;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that a consumer reads from one log, with a fetch for them waiting at the broker. A change of lanes sends a
 * second fetch, which ends the wait of the first. Owned by the loop.
 */
final class FetchSession implements BrokerLink.Subject {
    private static final int NOT_SENT = Integer.MAX_VALUE;
    /** A session is replaced long before its sequence could overflow. */
    private static final int LAST_SEQUENCE = 1 << 30;

    private final Fetcher fetcher;
    private final Loop loop;
    private final Route.Log log;
    private final BrokerLink broker;
    private final long sessionId;
    private final Set<FetchLane> lanes = new LinkedHashSet<>();
    private final Set<FetchLane> changed = new LinkedHashSet<>();
    private int sent;
    private int answered;
    private boolean ended;

    FetchSession(Fetcher fetcher, Loop loop, Route.Log log, BrokerLink broker) {
        this.fetcher = fetcher;
        this.loop = loop;
        this.log = log;
        this.broker = broker;
        this.sessionId = loop.random().nextLong();
    }

    Route.Log log() {
        return log;
    }

    boolean isEmpty() {
        return lanes.isEmpty();
    }

    @Override
    public Map<Integer, String> streamsByLog() {
        return lanes.isEmpty() ? Map.of() : Map.of(log.logId(), lanes.iterator().next().name.stream());
    }

    /** Reads the lane from its offset, also if it is here already. */
    void add(FetchLane lane) {
        lane.session = this;
        lane.firstSequence = NOT_SENT;
        lanes.add(lane);
        changed.add(lane);
        fetcher.wake(this);
    }

    void remove(FetchLane lane) {
        lane.session = null;
        lanes.remove(lane);
        if (sent == 0) {
            changed.remove(lane);
        } else {
            changed.add(lane);
        }
        fetcher.wake(this);
    }

    /** Sends a fetch unless one is waiting that will do. */
    void fetch(int maxBytes, int waitMillis) {
        if (sent - answered >= (changed.isEmpty() ? 1 : 2)) {
            return;
        }
        int sequence = sent++;
        int count = Math.min(changed.size(), Limits.MAX_LANES_PER_REQUEST);
        long[] laneIds = new long[count];
        long[] offsets = new long[count];
        Iterator<FetchLane> changes = changed.iterator();
        for (int i = 0; i < count; i++) {
            FetchLane lane = changes.next();
            changes.remove();
            laneIds[i] = lane.id;
            offsets[i] = Fetch.REMOVE;
            if (lane.session == this) {
                offsets[i] = lane.offset;
                lane.firstSequence = sequence;
            }
        }
        // A fetch with changes does not wait: its answer shows that the broker serves those lanes.
        Fetch fetch = new Fetch(
                log.logId(),
                sessionId,
                sequence,
                laneIds,
                offsets,
                maxBytes,
                count > 0 ? 0 : waitMillis,
                fetcher.readsUncommitted());
        broker.call(
                fetch,
                Unpooled.EMPTY_BUFFER,
                this,
                Reply.withPayload((result, payload) -> onAnswer(fetch, result, payload), this::onFailure));
    }

    /** Tells the broker to forget the session, and returns the lanes that it had. */
    List<FetchLane> end() {
        if (!ended && sent > 0) {
            Fetch last = new Fetch(log.logId(), sessionId, sent, new long[0], new long[0], 0, 0);
            broker.call(last, Unpooled.EMPTY_BUFFER, this, Reply.of(result -> {}, failure -> {}));
        }
        ended = true;
        List<FetchLane> had = List.copyOf(lanes);
        had.forEach(lane -> lane.session = null);
        lanes.clear();
        return had;
    }

    private void onFailure(Failure failure) {
        if (!ended) {
            ended = true;
            fetcher.onFailure(fetcher.end(this), failure);
        }
    }

    private void onAnswer(Fetch fetch, Fetch.Result result, ByteBuf payload) {
        try {
            if (ended) {
                return;
            }
            // An answer that overtook another would hide a gap.
            if (fetch.sequence() != answered++ || !deliver(fetch.sequence(), payload) || sent > LAST_SEQUENCE) {
                fetcher.renew(this);
                return;
            }
        } finally {
            payload.release();
        }
        for (Fetch.Skip skip : result.skips()) {
            FetchLane lane = current(skip.laneId(), fetch.sequence());
            if (lane != null && skip.offset() > lane.offset) {
                fetcher.bounds().onAborted(lane, skip.offset());
            }
        }
        for (Fetch.LaneFailure failure : result.failures()) {
            FetchLane lane = current(failure.laneId(), fetch.sequence());
            if (lane != null) {
                lane.session = null;
                lanes.remove(lane);
                fetcher.bounds().onLeft(lane, log, failure);
            }
        }
        for (long laneId : fetch.laneIds()) {
            FetchLane lane = current(laneId, fetch.sequence());
            if (lane != null) {
                fetcher.onServed(lane);
            }
        }
        fetcher.wake(this);
    }

    /** Passes on the chunks that still count. Returns false when it had to stop at one that is not intact. */
    private boolean deliver(int sequence, ByteBuf payload) {
        if (!payload.isReadable()) {
            return true;
        }
        // One copy of all, checked where it will be read: each call on the frame's slice would allocate a view.
        int end = payload.readableBytes();
        ByteBuf chunks = loop.allocator().heapBuffer(end).writeBytes(payload, payload.readerIndex(), end);
        String fault = null;
        int intactBytes = 0;
        int count = 0;
        while (intactBytes < end && (fault = fetcher.checksum().fault(chunks, intactBytes, end)) == null) {
            intactBytes += Entry.length(chunks, intactBytes);
            count++;
        }
        fetcher.deliver(chunks, keepCurrent(sequence, chunks.writerIndex(intactBytes), count));
        if (fault != null) {
            onDamage(sequence, payload, payload.readerIndex() + intactBytes, fault);
        }
        return fault == null;
    }

    /** Closes up the entries that no longer count, and returns the lane of each that is left. */
    private List<Cursor> keepCurrent(int sequence, ByteBuf chunks, int count) {
        List<Cursor> chunkLanes = new ArrayList<>(count);
        int keptBytes = 0;
        for (int entry = 0, length; entry < chunks.writerIndex(); entry += length) {
            length = Entry.length(chunks, entry);
            FetchLane lane =
                    Entry.type(chunks, entry) == Entry.CHUNK ? current(Chunk.laneId(chunks, entry), sequence) : null;
            if (lane != null) {
                lane.offset = Math.max(lane.offset, Chunk.nextOffset(chunks, entry));
                lane.followsStart = false;
                chunkLanes.add(lane.cursor);
                if (lane.offset >= lane.cursor.endOffset) {
                    fetcher.stop(lane);
                }
                if (keptBytes < entry) {
                    int base = chunks.arrayOffset();
                    System.arraycopy(chunks.array(), base + entry, chunks.array(), base + keptBytes, length);
                }
                keptBytes += length;
            }
        }
        chunks.writerIndex(keptBytes);
        return chunkLanes;
    }

    /** Fails the lane that the chunk names, or every lane when it names none of them. */
    private void onDamage(int sequence, ByteBuf payload, int entry, String fault) {
        FetchLane named = payload.writerIndex() - entry >= Chunk.ENVELOPE_BYTES
                ? fetcher.lane(Chunk.laneId(payload, entry))
                : null;
        Failure failure =
                ErrorCode.DAMAGED.because(log.broker().address() + " sent a chunk that is not intact: " + fault + ".");
        if (named == null) {
            fetcher.onFailure(List.copyOf(lanes), failure);
        } else if (counts(named, sequence)) {
            fetcher.onFailure(List.of(named), failure);
        }
    }

    /** The lane, unless it has been moved or removed since fetch number {@code sequence} was sent. */
    private @Nullable FetchLane current(long laneId, int sequence) {
        FetchLane lane = fetcher.lane(laneId);
        return lane != null && counts(lane, sequence) ? lane : null;
    }

    private boolean counts(FetchLane lane, int sequence) {
        return lane.session == this && lane.firstSequence <= sequence;
    }
}
