package io.braid.internal.client.member;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.StreamEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The changes that a member has yet to tell its broker. Owned by the loop. */
final class Outbox {
    private static final int MAX_ROWS = ConsumerGroupRequest.MAX_ROWS;

    private final Runnable onChange;
    private final ArrayDeque<MemberHeartbeat.Offer> offers = new ArrayDeque<>();
    private final ArrayDeque<Long> deletedStreamIds = new ArrayDeque<>();
    private final ArrayDeque<Long> released = new ArrayDeque<>();
    private final ArrayDeque<Long> finished = new ArrayDeque<>();
    private final ArrayDeque<MemberHeartbeat.Backlog> backlogs = new ArrayDeque<>();
    private boolean listed;

    /** Backlogs wait for this: a new owner of the log would drop those of a stream that it has not been offered. */
    private boolean listingTaken;

    Outbox(Runnable onChange) {
        this.onChange = onChange;
    }

    void offer(StreamEntry stream) {
        add(
                offers,
                new MemberHeartbeat.Offer(
                        stream.name(), stream.streamId(), stream.spec().lanes()));
    }

    /** All that existed when the member looked has been offered. */
    void endListing() {
        listed = true;
        onChange.run();
    }

    void deleted(long streamId) {
        add(deletedStreamIds, streamId);
    }

    void released(long laneId) {
        add(released, laneId);
    }

    void finished(long laneId) {
        add(finished, laneId);
    }

    /** A long backlog goes in pieces, each of which ends where the next begins. */
    void report(long laneId, long[] firstOffsets, long endOffset) {
        for (int from = 0; from < firstOffsets.length; from += MAX_ROWS) {
            int to = Math.min(firstOffsets.length, from + MAX_ROWS);
            long end = to < firstOffsets.length ? firstOffsets[to] : endOffset;
            add(backlogs, new MemberHeartbeat.Backlog(laneId, Arrays.copyOfRange(firstOffsets, from, to), end));
        }
    }

    boolean isEmpty() {
        return !listed && queues().allMatch(ArrayDeque::isEmpty) && (backlogs.isEmpty() || !listingTaken);
    }

    void clear() {
        listed = false;
        listingTaken = false;
        backlogs.clear();
        queues().forEach(ArrayDeque::clear);
    }

    /** As much as one heartbeat carries. */
    MemberHeartbeat.Changes take() {
        List<MemberHeartbeat.Offer> offered = take(offers);
        boolean offeredAll = listed && offers.isEmpty();
        listed &= !offeredAll;
        listingTaken |= offeredAll;
        List<MemberHeartbeat.Backlog> reported = new ArrayList<>();
        int room = MAX_ROWS;
        while (listingTaken && !backlogs.isEmpty() && backlogs.element().firstOffsets().length <= room) {
            room -= backlogs.element().firstOffsets().length;
            reported.add(backlogs.remove());
        }
        return new MemberHeartbeat.Changes(
                offered, offeredAll, takeIds(deletedStreamIds), takeIds(released), reported, takeIds(finished));
    }

    private Stream<ArrayDeque<?>> queues() {
        return Stream.of(offers, deletedStreamIds, released, finished);
    }

    private <T> void add(ArrayDeque<T> queue, T row) {
        queue.add(row);
        onChange.run();
    }

    private static long[] takeIds(ArrayDeque<Long> queue) {
        return take(queue).stream().mapToLong(Long::longValue).toArray();
    }

    private static <T> List<T> take(ArrayDeque<T> queue) {
        return Stream.generate(queue::remove)
                .limit(Math.min(MAX_ROWS, queue.size()))
                .toList();
    }
}
