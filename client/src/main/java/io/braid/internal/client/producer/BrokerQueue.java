package io.braid.internal.client.producer;

import io.braid.internal.client.cluster.BrokerLink;
import io.braid.internal.client.cluster.ClientMeters;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that have something for one broker, and the choice of what goes into its next request. Owned by the loop.
 *
 * <p>A chunk stays open until the moment that it can leave, and a chunk that is not full can start a request only while
 * the broker has little to do. So under load chunks fill up rather than multiply. Records that are spread over
 * thousands of lanes could keep a broker busy with one chunk each, so there the linger grows with the open chunks.
 * Records that come further apart than the linger would each wait alone, so they do not wait.
 */
final class BrokerQueue {
    private static final int MAX_CALLS = 4;
    private static final int MAX_CALLS_FOR_OPEN_CHUNKS = 2;

    /** Each open chunk beyond these adds to the linger, which holds chunks that are not full to 5,000 a second. */
    private static final int UNCROWDED_CHUNKS = 256;

    private static final long CROWD_NANOS_PER_CHUNK = TimeUnit.MICROSECONDS.toNanos(200);

    /** The most that is added, in round trips. So a broker that answers quickly gets the records quickly. */
    private static final int CROWD_ROUND_TRIPS = 16;

    private static final long FULL_DISK_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Loop loop;
    private final BrokerLink broker;
    private final long lingerNanos;
    private final OncePerTurn pump;
    private final ClientMeters meters;
    private final Pacing pacing;
    private final LaneList ready = new LaneList();
    private final LaneList lingering = new LaneList();
    private final LaneList resting = new LaneList();
    private final LaneList awaitingDisks = new LaneList();

    private boolean restEnding;
    private boolean diskRetryDue;
    private int calls;
    private int lastCallChunks;
    private long roundTripNanos;

    /** Whether the last request had one record only, and when the producer took that. */
    private boolean lastCallWasLone;

    private long loneRecordNanos;

    BrokerQueue(Loop loop, BrokerLink broker, long lingerNanos, OncePerTurn pump, ClientMeters meters) {
        this.meters = meters;
        this.loop = loop;
        this.broker = broker;
        this.lingerNanos = lingerNanos;
        this.pump = pump;
        this.pacing = new Pacing(loop, 250);
    }

    /** The lanes that have a closed chunk to send. */
    LaneList ready() {
        return ready;
    }

    /** The lanes that have only an open chunk to send. */
    LaneList lingering() {
        return lingering;
    }

    void rest(Lane lane) {
        resting.add(lane);
        if (!restEnding) {
            restEnding = true;
            pacing.retry(this::endRest);
        }
    }

    void awaitDisks(Lane lane) {
        awaitingDisks.add(lane);
        if (!diskRetryDue) {
            diskRetryDue = true;
            loop.schedule(FULL_DISK_RETRY_NANOS, () -> {
                diskRetryDue = false;
                wake(awaitingDisks);
            });
        }
    }

    boolean isCrowded() {
        return lingering.size() > UNCROWDED_CHUNKS;
    }

    void onRecovery() {
        pacing.reset();
    }

    /**
     * Sends what may leave now, and returns in how many nanoseconds more may, unless an answer or a record comes first.
     *
     * @param hurry whether senders wait for memory, which makes lingering pointless
     * @param mostCrowdNanos how much longer a crowd of open chunks may linger
     */
    long send(long nowNanos, boolean hurry, long mostCrowdNanos) {
        long crowdNanos = hurry || !isCrowded()
                ? 0
                : Math.min(
                        Math.min(mostCrowdNanos, CROWD_ROUND_TRIPS * roundTripNanos),
                        (lingering.size() - UNCROWDED_CHUNKS) * CROWD_NANOS_PER_CHUNK);
        long lingeredNanos = hurry ? nowNanos : nowNanos - lingerNanos - crowdNanos;
        while (calls < MAX_CALLS * broker.width() && !broker.isChangingPaths()) {
            Lane open = isLightlyLoaded() ? lingering.first() : null;
            boolean noneReady = ready.first() == null;
            if (noneReady && (open == null || !(hasLingered(open, lingeredNanos) || wouldLingerAlone(open)))) {
                return open == null ? Long.MAX_VALUE : open.waitingSinceNanos() - lingeredNanos;
            }
            // A request that leaves for one lingered chunk takes the younger ones too, and saves each its own.
            ProduceCall call = fill(lingeredNanos, noneReady && crowdNanos == 0);
            for (ProduceCall part : call.splitByPath(broker)) {
                calls++;
                part.send(broker, loop.allocator());
            }
        }
        return Long.MAX_VALUE;
    }

    /** {@code failure} is that of the whole call, which the lanes that wait for this broker would meet as well. */
    void onCallEnded(long sentNanos, @Nullable Failure failure) {
        calls--;
        if (failure == null) {
            long nanos = loop.nanoTime() - sentNanos;
            roundTripNanos += (nanos - roundTripNanos) / 8;
            meters.produceTimers.forEach(timer -> timer.accept(nanos));
        }
        if (failure != null && Errors.isRetriable(failure)) {
            for (LaneList waiting : List.of(ready, lingering)) {
                for (Lane lane = waiting.first(); lane != null; lane = waiting.first()) {
                    lane.pause(failure);
                }
            }
        }
        pump.request();
    }

    private boolean isLightlyLoaded() {
        return calls < MAX_CALLS_FOR_OPEN_CHUNKS * broker.width();
    }

    private ProduceCall fill(long lingeredNanos, boolean takeYounger) {
        ProduceCall call = new ProduceCall(this, meters, loop.nanoTime(), lastCallChunks);
        Lane lane;
        do {
            lane = ready.first();
            Lane open = lingering.first();
            // An open chunk overtakes closed ones that were opened after it, or busy lanes would starve a slow one.
            boolean openIsNext = open != null
                    && (takeYounger || hasLingered(open, lingeredNanos))
                    && (lane == null ? isLightlyLoaded() : open.waitingSinceNanos() - lane.waitingSinceNanos() < 0);
            if (open != null && openIsNext) {
                open.collect(true);
                lane = open;
            }
        } while (lane != null && lane.sendInto(call));
        lastCallChunks = call.chunkCount();
        lastCallWasLone = call.hasOneRecord();
        loneRecordNanos = lastCallWasLone ? call.firstOpenedNanos() : 0;
        return call;
    }

    /** A chunk that leaves for this reason is a linger younger than the last, so requests come no more often. */
    private boolean wouldLingerAlone(Lane lane) {
        return lastCallWasLone && lingering.size() == 1 && lane.waitingSinceNanos() - loneRecordNanos > lingerNanos;
    }

    private static boolean hasLingered(Lane lane, long lingeredNanos) {
        return lane.waitingSinceNanos() - lingeredNanos <= 0;
    }

    private void endRest() {
        restEnding = false;
        wake(resting);
    }

    private void wake(LaneList lanes) {
        for (Lane lane = lanes.first(); lane != null; lane = lanes.first()) {
            lane.endRest();
        }
        pump.request();
    }
}
