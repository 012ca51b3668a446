package io.braid.internal.client.member;

import static java.util.Objects.requireNonNull;

import io.braid.client.BehindStartException;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Position;
import io.braid.client.RecordHandler;
import io.braid.client.Start;
import io.braid.client.StreamDeletedException;
import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.message.TransactionId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The member, with forms of its calls that do not wait. Owned by the polling thread. */
public final class BraidMember implements ConsumerGroupMember, OpenParts.Part {
    private static final System.Logger LOG = System.getLogger(BraidMember.class.getName());

    private final MemberSettings settings;
    private final IoThread io;
    private final OpenParts parts;
    private final BraidConsumer consumer;
    private final Bell bell;
    private final Handing handing;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Automatic commits whose failure a poll has yet to throw. */
    private final ArrayDeque<CompletableFuture<?>> watched = new ArrayDeque<>();

    private volatile Membership membership;
    private Share share;
    private long commitDueNanos;
    private boolean polling;
    private boolean leaving;

    /** Whether polls have returned records since the last commit or rewind, and whether lanes of those have gone. */
    private boolean hasUncommitted;

    private boolean droppedUncommitted;

    private BraidMember(MemberSettings settings, OpenParts parts, BraidConsumer consumer) {
        this.settings = settings;
        this.io = settings.cluster().io();
        this.parts = parts;
        this.consumer = consumer;
        this.bell = new Bell(io.loop(), consumer);
        this.handing = new Handing(consumer);
        this.membership = new Membership(settings, bell);
        this.share = newShare();
        this.commitDueNanos = io.loop().nanoTime();
        consumer.setListener(bell::ring);
    }

    /** Runs on the loop. */
    static CompletableFuture<BraidMember> start(MemberSettings settings, OpenParts parts, BraidConsumer consumer) {
        BraidMember member = new BraidMember(settings, parts, consumer);
        parts.add(member);
        return member.membership.join().handle((joined, thrown) -> {
            if (thrown != null) {
                member.halt();
                throw Errors.copyOf(thrown);
            }
            return member;
        });
    }

    /** The member, which must be of the client that has {@code cluster}. */
    @SuppressWarnings("ReferenceEquality") // Each client has its own.
    public static BraidMember of(Cluster cluster, ConsumerGroupMember member) {
        if (requireNonNull(member, "member") instanceof BraidMember own && own.settings.cluster() == cluster) {
            return own;
        }
        throw new IllegalArgumentException("The member is of another client. Build it from the producer's Braid.");
    }

    @Override
    public int poll(Duration timeout, int maxRecords, RecordHandler handler) {
        long waitNanos = Arguments.waitNanos("A poll's time-out", timeout);
        Arguments.inRange("The most records for a poll", maxRecords, 1, Integer.MAX_VALUE);
        requireNonNull(handler, "handler");
        checkOpen();
        if (waitNanos > 0) {
            io.checkMayWait();
        }
        if (polling || leaving) {
            throw new IllegalStateException(
                    "A handler or listener cannot poll, and a member is for one thread at a time.");
        }
        polling = true;
        try {
            return pollUntil(io.loop().nanoTime() + waitNanos, maxRecords, handler);
        } catch (BraidException e) {
            if (e.reason() == Reason.CLOSED && isClosed()) {
                return 0;
            }
            throw e;
        } finally {
            polling = false;
        }
    }

    @Override
    public void commit() {
        io.block(this::commitAsync);
    }

    public CompletableFuture<?> commitAsync() {
        checkOpen();
        hasUncommitted = false;
        return share.commit();
    }

    @Override
    public void commit(Collection<Position> positions) {
        io.block(() -> ownedLanes("commit chosen positions").commit(Arguments.positions(positions)));
    }

    /** What writes into a transaction, on the loop, the positions that polls have reached by now. */
    public Function<TransactionId, CompletableFuture<?>> takePositions() {
        LaneShare lanes = ownedLanes("take part in a transaction");
        if (settings.autoCommit() != null) {
            throw new IllegalArgumentException(
                    "The member commits by itself, outside of the transaction. Build it with manualCommit().");
        }
        if (droppedUncommitted) {
            return transaction -> CompletableFuture.failedFuture(new BraidException(
                    Reason.FENCED,
                    "Lanes have gone to other members, who read their last records again. Abort, and"
                            + " rewind the member."));
        }
        hasUncommitted = false;
        return lanes.takePositions();
    }

    @Override
    public void rewind() {
        io.block(this::rewindAsync).run();
    }

    /** The waiting half of a rewind. What it yields is to be run before the next poll. */
    public CompletableFuture<Runnable> rewindAsync() {
        return ownedLanes("rewind").findCommitted().thenApply(move -> () -> {
            move.run();
            hasUncommitted = false;
            droppedUncommitted = false;
        });
    }

    @Override
    public List<StreamLane> lanes() {
        return consumer.lanes();
    }

    @Override
    public long position(StreamLane lane) {
        return consumer.position(lane);
    }

    @Override
    public List<Position> positions() {
        return consumer.positions();
    }

    @Override
    public List<Position> endPositions() {
        return consumer.endPositions();
    }

    @Override
    public void seek(Position position) {
        ownedLanes("seek");
        consumer.seek(position);
    }

    @Override
    public void seek(Collection<StreamLane> lanes, Start start) {
        ownedLanes("seek");
        consumer.seek(lanes, start);
    }

    @Override
    public void pause(Collection<StreamLane> lanes) {
        ownedLanes("pause lanes");
        consumer.pause(lanes);
    }

    @Override
    public void resume(Collection<StreamLane> lanes) {
        ownedLanes("resume lanes");
        consumer.resume(lanes);
    }

    @Override
    public void wakeUp() {
        bell.wakeUp();
    }

    @Override
    public void close() {
        if (isClosed() || leaving) {
            return;
        }
        io.checkMayWait();
        leaving = true;
        try {
            BraidException end = membership.end();
            if (end == null) {
                share.beforeLeaving();
                if (settings.autoCommit() != null) {
                    IoThread.join(share.commit());
                }
            } else {
                boolean owesCommit = settings.autoCommit() != null && share.hasUncommitted();
                share.lose();
                if (owesCommit) {
                    throw Errors.copyOf(end);
                }
            }
        } finally {
            IoThread.join(closeAsync());
        }
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        if (closed.getAndSet(true)) {
            return CompletableFuture.completedFuture(null);
        }
        consumer.close();
        return io.submit(() -> membership.leave().thenRun(this::halt));
    }

    @Override
    public void halt() {
        closed.set(true);
        membership.stop(Errors.closed("member"));
        consumer.close();
        parts.remove(this);
    }

    boolean isClosed() {
        return closed.get();
    }

    void watch(CompletableFuture<?> automaticCommit) {
        watched.add(automaticCommit);
    }

    void onDroppedUncommitted() {
        droppedUncommitted |= hasUncommitted;
    }

    private int pollUntil(long deadlineNanos, int maxRecords, RecordHandler handler) {
        do {
            bell.answer();
            checkOpen();
            catchUp();
            int records = membership.mayRead() ? read(maxRecords, handler) : 0;
            if (records > 0) {
                return records;
            }
            if (share.takeEnds()) {
                bell.ring();
            }
        } while (bell.await(deadlineNanos));
        return 0;
    }

    /** All that polls have returned so far has been processed, or the user would not be polling. */
    private void catchUp() {
        BraidException end = membership.end();
        if (end != null) {
            rejoin(end);
        }
        share.takeEnds();
        commitIfDue();
        for (News news = membership.nextNews(); news != null; news = membership.nextNews()) {
            if (news instanceof News.Failed failed) {
                throw Errors.copyOf(failed.failure());
            }
            share.take(news);
        }
    }

    private int read(int maxRecords, RecordHandler handler) {
        try {
            return handing.poll(maxRecords, handler);
        } catch (StreamDeletedException e) {
            if (handing.handlerThrew()) {
                throw e;
            }
            Membership present = membership;
            io.loop().execute(() -> present.onDeleted(e.stream(), e.streamId()));
            share.drop(e.streamId());
            bell.ring();
            return 0;
        } catch (BehindStartException e) {
            if (!handing.handlerThrew() && share instanceof RangeShare ranges) {
                ranges.pass(e);
            }
            throw e;
        } finally {
            hasUncommitted |= handing.handedAny();
        }
    }

    /** A commit that came too early or too late is made good by the next, or by the next owner. */
    private void commitIfDue() {
        while (!watched.isEmpty() && watched.element().isDone()) {
            try {
                IoThread.join(watched.remove());
            } catch (BraidException e) {
                if (e.reason() != Reason.UNAVAILABLE && e.reason() != Reason.FENCED) {
                    throw e;
                }
            }
        }
        Duration interval = settings.autoCommit();
        if (interval != null
                && watched.isEmpty()
                && (io.loop().nanoTime() - commitDueNanos >= 0 || share.needsCommit())) {
            commitDueNanos = io.loop().nanoTime() + interval.toNanos();
            watch(share.commit());
        }
    }

    private void rejoin(BraidException cause) {
        Membership former = membership;
        Share lost = share;
        Membership next = new Membership(settings, bell);
        membership = next;
        share = newShare();
        watched.clear();
        try {
            lost.lose();
        } finally {
            watch(io.submit(former::leave));
            watch(io.submit(() -> isClosed()
                    ? CompletableFuture.completedFuture(null)
                    : next.join().handle((joined, thrown) -> null)));
        }
        if (cause.reason() != Reason.FENCED) {
            throw Errors.copyOf(cause);
        }
        LOG.log(
                System.Logger.Level.WARNING,
                "{0} It joins ''{1}'' again.",
                cause.getMessage(),
                settings.consumerGroup());
    }

    private Share newShare() {
        return settings.shared()
                ? new RangeShare(settings, membership, consumer)
                : new LaneShare(settings, this, membership, consumer);
    }

    private LaneShare ownedLanes(String action) {
        checkOpen();
        if (share instanceof LaneShare lanes) {
            return lanes;
        }
        throw new IllegalStateException("A member in shared mode owns no lanes, so it cannot " + action + ".");
    }

    private void checkOpen() {
        if (isClosed()) {
            throw Errors.closed("member");
        }
    }
}
