package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Gather;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Segment;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pushes a log's entries to its backups, and moves the durable head as they confirm.
 *
 * <p>An entry gets its place in a virtual segment only when it is sent. A segment is always sealed at the durable head,
 * be it full or failed, and whatever lay beyond is simply sent again. So the first entry of the next segment states a
 * length that every replica already has.
 */
public final class VirtualLog {
    private static final Logger LOG = LoggerFactory.getLogger(VirtualLog.class);
    private static final int MAX_WRITES_IN_FLIGHT = 8;
    private static final int MAX_UNCONFIRMED_BYTES = 16 << 20;

    private final Tenure tenure;
    private final Core core;
    private final boolean sync;
    private final Chain chain;
    private final SegmentSupply supply;
    private final SyncQueue syncs;
    private final LagWatch lagWatch;
    private final References references = new References();
    private final Waiters waiters;
    private final List<Runnable> progressListeners = new ArrayList<>();
    private final EntryChecksum checksum = new EntryChecksum();
    private final Gather gather;
    private final OncePerTurn push;
    private final Backoff backoff;
    private final long maxUnconfirmedBytes;
    private @Nullable OpenSegment open;
    private LogPosition predecessor = LogPosition.START;
    private long sentReferences;
    private long appendedBytes;
    private @Nullable String backupTrouble;
    private boolean backingOff;
    private boolean full;

    /** Only the core writes it. */
    private final AtomicLong chunkBytes = new AtomicLong();

    /** {@code allocated} are the open segments of this epoch, whose ids are above {@code highestOldId}. */
    public VirtualLog(
            Tenure tenure, Durability durability, Chain chain, List<VirtualSegment> allocated, long highestOldId) {
        this.tenure = tenure;
        this.core = tenure.core();
        this.sync = durability == Durability.FSYNC;
        this.chain = chain;
        this.gather = new Gather(core.loop().allocator());
        this.push = new OncePerTurn(core.loop(), tenure.guard(this::push));
        this.supply = new SegmentSupply(tenure, allocated, highestOldId, push::request);
        this.syncs = new SyncQueue(tenure);
        this.lagWatch =
                new LagWatch(tenure, () -> open, (segment, laggards) -> onFailed(segment, laggards, "It is too slow."));
        this.backoff = tenure.newBackoff();
        this.maxUnconfirmedBytes =
                Math.min(MAX_UNCONFIRMED_BYTES, core.memory().budget().limit() / 2);
        this.waiters = new Waiters(tenure, references, this::trouble, this::tellListeners);
        tenure.onEnd(references::discardAll);
    }

    /** How many segments a new owner should have allocated. */
    public static int segmentsAhead() {
        return SegmentSupply.AHEAD;
    }

    /** Replaces the open segments up to this id as soon as there are others. */
    public void retireThrough(long segmentId) {
        supply.retireThrough(segmentId);
    }

    /** Whether the disks have only their reserves left, which are for the log's own entries. */
    public boolean isFull() {
        return full;
    }

    public void setFull(boolean full) {
        this.full = full;
    }

    /** The bytes of chunks that it has taken. Any thread may ask. */
    public long chunkBytes() {
        return chunkBytes.getOpaque();
    }

    /** Seals the open segment early. */
    public void roll() {
        if (open != null && open.durableBytes > 0) {
            sealAtDurableHead(open);
            push.request();
        }
    }

    /** Whether its seal may yet be sent again, which the coordinator would refuse if the link were gone. */
    public boolean isSealing(VirtualSegment link) {
        return supply.isInUse(link.segmentId());
    }

    public Chain chain() {
        return chain;
    }

    /**
     * Replies once every replica has confirmed a write sent after this call. That proves that no other broker had taken
     * the log over at the time of the call, so that what this one knows of its lanes' ends is current.
     */
    public void proveOwnership(Reply<Done> reply) {
        if (stall() == null) {
            appendEntry(Unpooled.EMPTY_BUFFER);
        }
        whenDurable(reply);
    }

    /** False while so much is unconfirmed that a stalled backup would otherwise take the memory of the other logs. */
    public boolean hasRoom() {
        return references.bytes() < maxUnconfirmedBytes;
    }

    /** Why the log takes nothing new, or null when it does. */
    public @Nullable Failure stall() {
        return waiters.stall();
    }

    long appendedBytes() {
        return appendedBytes;
    }

    /** Runs {@code listener} whenever the durable head has moved, or the log is found stalled. */
    void onProgress(Runnable listener) {
        progressListeners.add(listener);
    }

    void appendChunk(Segment segment, int length) {
        references.addChunk(segment, length);
        chunkBytes.setOpaque(chunkBytes.getPlain() + length);
        appendedBytes += length;
        push.request();
    }

    /** Takes over {@code entry}. */
    public void appendEntry(ByteBuf entry) {
        appendedBytes += entry.readableBytes();
        references.addEntry(entry);
        push.request();
    }

    /** Replies once everything appended so far is durable. */
    public void whenDurable(Reply<Done> reply) {
        waiters.add(reply);
    }

    /** Runs {@code then} once all that is durable now, which must be something, is on disk too. */
    public void whenSynced(Runnable then) {
        syncs.add(chain.get(chain.size() - 1), synced -> then.run());
    }

    private void push() {
        waiters.watch();
        if (open != null && supply.hasBetterThan(open.segment)) {
            sealAtDurableHead(open);
        }
        while (sentReferences < references.end() && !backingOff) {
            if (open == null) {
                VirtualSegment next = supply.take();
                if (next == null) {
                    return;
                }
                open = new OpenSegment(next, core.config().virtualSegmentBytes());
            }
            boolean fits = open.hasRoom(references.get(sentReferences).length);
            if (!fits && open.writes.isEmpty()) {
                sealAtDurableHead(open);
            } else if (fits && open.writes.size() < MAX_WRITES_IN_FLIGHT) {
                send(open);
            } else {
                return;
            }
        }
    }

    private void send(OpenSegment target) {
        int position = target.sentBytes;
        ByteBuf payload = nextPayload(target);
        int[] replicas = target.segment.replicas();
        OpenSegment.Write write = new OpenSegment.Write(
                sentReferences, target.sentBytes, replicas.length, core.loop().nanoTime());
        target.writes.add(write);
        for (int i = 0; i < replicas.length; i++) {
            int replica = i;
            boolean spare = target.isSpare(replicas[replica], core.config().nodeId());
            Replicate request = new Replicate(
                    tenure.logId(), tenure.epoch(), target.segment.segmentId(), position, sync, false, spare);
            Reply<Done> reply = Reply.of(
                    done -> onConfirmed(target, write, replica),
                    failure -> onFailed(target, new int[] {replicas[replica]}, failure.message()));
            tenure.backup(replicas[replica]).call(request, payload.retainedDuplicate(), reply);
        }
        payload.release();
        lagWatch.start();
        core.meters().replicationWrites.increment();
    }

    private ByteBuf nextPayload(OpenSegment target) {
        ByteBuf start = Unpooled.EMPTY_BUFFER;
        int chunks = 0;
        while (sentReferences < references.end()) {
            References.Reference reference = references.get(sentReferences);
            boolean gathered = gather.bytes() > 0 && gather.bytes() + reference.length > Limits.GATHERED_BYTES;
            if (gathered || !target.hasRoom(reference.length)) {
                break;
            }
            if (reference.length > 0) {
                if (target.sentBytes == 0) {
                    start = core.loop().allocator().buffer(SegmentStart.BYTES);
                    new SegmentStart(target.segment.segmentId(), predecessor.segmentId(), predecessor.position())
                            .write(start, checksum);
                    gather.add(start, 0, SegmentStart.BYTES);
                    target.add(SegmentStart.BYTES);
                }
                gather.add(reference.buffer, reference.index, reference.length);
                target.add(reference.length);
            }
            chunks += reference.segment == null ? 0 : 1;
            sentReferences++;
        }
        if (chunks > 0) {
            core.meters().chunksPerWrite.record(chunks);
        }
        ByteBuf payload = gather.share();
        start.release();
        return payload;
    }

    private void onConfirmed(OpenSegment target, OpenSegment.Write write, int replica) {
        write.unconfirmed &= ~(1 << replica);
        if (target != open || target.writes.element().unconfirmed != 0) {
            return;
        }
        while (!target.writes.isEmpty() && target.writes.element().unconfirmed == 0) {
            OpenSegment.Write durable = target.writes.remove();
            core.meters().replicationTime.record(core.loop().nanoTime() - durable.sentNanos, TimeUnit.NANOSECONDS);
            target.durableBytes = durable.endPosition;
            references.confirmBefore(durable.endReference, target.segment.segmentId());
        }
        chain.extend(target.segment, target.durableBytes);
        backupTrouble = null;
        backoff.reset();
        waiters.onProgress();
        tellListeners();
        push.request();
    }

    private void onFailed(OpenSegment target, int[] backups, String reason) {
        if (target != open) {
            return;
        }
        IntStream.of(backups).forEach(supply::avoid);
        sealAtDurableHead(target);
        boolean again = backupTrouble != null;
        backupTrouble = "Backup " + backups[0] + " failed a write. " + reason;
        if (again) {
            backingOff = true;
            backoff.retry(() -> {
                backingOff = false;
                push.request();
            });
        } else {
            LOG.warn("Log {}: {}", tenure.logId(), backupTrouble);
            push.request();
        }
    }

    private void sealAtDurableHead(OpenSegment target) {
        open = null;
        sentReferences = references.first();
        VirtualSegment sealed = target.segment.sealedAt(target.durableBytes);
        if (sealed.length() == 0) {
            supply.seal(AdvanceLog.Seal.empty(sealed.segmentId()));
        } else {
            predecessor = new LogPosition(sealed.segmentId(), sealed.length());
            syncs.add(
                    sealed,
                    synced -> supply.seal(new AdvanceLog.Seal(sealed.segmentId(), sealed.length(), synced, false)));
        }
    }

    private void tellListeners() {
        progressListeners.forEach(Runnable::run);
    }

    private String trouble() {
        if (open == null && !supply.shortage().isEmpty()) {
            return supply.shortage();
        }
        return backupTrouble == null ? "A backup is too slow." : backupTrouble;
    }
}
