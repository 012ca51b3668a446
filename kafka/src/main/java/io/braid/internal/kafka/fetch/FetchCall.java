package io.braid.internal.kafka.fetch;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Fetch request. It collects from the logs that have news, round after round, until it has enough or time is up.
 */
final class FetchCall {
    private static final Logger LOG = LoggerFactory.getLogger(FetchCall.class);

    /** What is gathered takes from the memory for responses, so it is not kept waiting beyond these. */
    private static final int MAX_MIN_BYTES = 1 << 20;

    private static final int MAX_WAIT_MILLIS = 60_000;
    private static final int MAX_BYTES = 16 << 20;

    /** How long past its time a fetch that has nothing waits for a read that is under way. */
    private static final int GRACE_MILLIS = 2000;

    private final Call call;
    private final FetchRequestData request;
    private final Taps taps;
    private final Leads leads;
    private final Loop loop;
    private final FetchAnswer answer;
    private final int maxBytes;
    private final int minBytes;
    private Loop.@Nullable Timer timer;
    private boolean busy = true;
    private boolean late;
    private boolean overdue;
    private boolean over;

    FetchCall(Call call, FetchRequestData request, int sessionId, Taps taps) {
        this.call = call;
        this.request = request;
        this.taps = taps;
        this.leads = taps.leads();
        this.loop = leads.cluster().loop();
        this.answer = new FetchAnswer(sessionId, taps);
        this.maxBytes = Math.max(1, call.connection().user().reads().limit(Math.min(request.maxBytes(), MAX_BYTES)));
        this.minBytes = Math.min(request.minBytes(), Math.min(maxBytes, MAX_MIN_BYTES));
    }

    void include(Place place) {
        answer.include(place);
    }

    void exclude(Place place) {
        answer.exclude(place);
    }

    void start() {
        if (request.maxWaitMs() > 0) {
            timer = schedule(Math.min(request.maxWaitMs(), MAX_WAIT_MILLIS), () -> late = true);
        } else {
            late = true;
        }
        List<Place> unplaced = taps.takeUnplaced();
        leads.locate(unplaced, () -> {
            for (Place place : unplaced) {
                if (place.isSound() && place.offset < 0) {
                    place.refuse(Errors.OFFSET_OUT_OF_RANGE, null);
                }
                if (place.isSound()) {
                    place.cursor = place.offset;
                    taps.place(place, place.log());
                } else {
                    answer.fail(place);
                }
            }
            taps.suspectNews(late || minBytes <= 0);
            collect();
        });
    }

    /** The connection has closed. */
    void abandon() {
        late = true;
        overdue = true;
        judge();
    }

    private void collect() {
        busy = true;
        List<Tap> due = taps.due();
        int share = Math.max(1, Math.min(maxBytes - answer.bytes(), MAX_BYTES / Math.max(1, due.size())));
        Steps.all(
                due,
                (tap, done) -> tap.collect(
                        share,
                        Reply.withPayload(
                                (result, chunks) -> {
                                    take(tap, result, chunks);
                                    done.run();
                                },
                                failure -> {
                                    lose(tap, failure);
                                    done.run();
                                })),
                () -> {
                    busy = false;
                    judge();
                });
    }

    private void judge() {
        if (busy || over) {
            return;
        }
        boolean hasAny = answer.hasErrors() || answer.bytes() > 0;
        if (answer.hasErrors() || answer.bytes() >= minBytes || late) {
            if (hasAny || overdue || !answer.isOwed()) {
                finish();
                return;
            }
            if (timer == null) {
                timer = schedule(GRACE_MILLIS, () -> overdue = true);
            }
        }
        if (taps.due().isEmpty()) {
            taps.await(this::collectSoon);
        } else {
            collectSoon();
        }
    }

    /** On the next turn, so that a log that always has news of no use cannot keep the core. */
    private void collectSoon() {
        busy = true;
        taps.stopAwaiting();
        loop.execute(this::collect);
    }

    private void take(Tap tap, Fetch.Result result, ByteBuf chunks) {
        for (Fetch.Mark mark : result.marks()) {
            Place place = tap.place(mark.laneId());
            if (place != null && place.log().equals(tap.log()) && place.take(mark)) {
                answer.include(place);
            }
        }
        call.connection().count(tap.log().id(), chunks.readableBytes());
        answer.take(chunks, tap);
        for (Fetch.Skip skip : result.skips()) {
            Place place = tap.place(skip.laneId());
            if (place != null) {
                answer.skip(place, skip.offset());
            }
        }
        for (Fetch.LaneFailure ending : result.failures()) {
            Place place = tap.place(ending.laneId());
            if (place != null) {
                tap.onLeft(place);
                onEnded(place, tap.log(), ending);
            }
        }
        if (tap.isEmpty()) {
            taps.end(tap);
        }
    }

    private void onEnded(Place place, Route.Log log, Fetch.LaneFailure ending) {
        Failure failure = ending.failure();
        Route.Log next = place.route().logAt(place.index(), place.cursor);
        if (failure.is(ErrorCode.LANE_MOVED) && !next.equals(log)) {
            taps.place(place, next);
        } else if (failure.is(ErrorCode.DATA_LOST)) {
            warn(place, failure);
            answer.skip(place, ending.resumeOffset());
        } else if (!failure.is(ErrorCode.SEALED)) {
            if (failure.is(ErrorCode.DAMAGED)) {
                warn(place, failure);
            }
            leads.refuse(place, failure);
            answer.fail(place);
        }
    }

    private void lose(Tap tap, Failure failure) {
        boolean idled = failure.is(ErrorCode.SESSION_LOST) && tap.isOld();
        for (Place place : taps.end(tap)) {
            if (idled) {
                taps.place(place, tap.log());
            } else {
                leads.refuse(place, failure);
                answer.fail(place);
            }
        }
    }

    /** Kafka's protocol has no words for a range that is gone, so the operator is told. */
    private void warn(Place place, Failure failure) {
        LOG.warn(
                "A Kafka consumer at {} has met a gap in partition {} of '{}'. {}",
                call.connection().host(),
                place.index(),
                place.route().name(),
                failure.message());
    }

    private Loop.Timer schedule(int millis, Runnable change) {
        return loop.schedule(TimeUnit.MILLISECONDS.toNanos(millis), () -> {
            timer = null;
            change.run();
            judge();
        });
    }

    private void finish() {
        over = true;
        taps.stopAwaiting();
        if (timer != null) {
            timer.cancel();
        }
        answer.send(call, maxBytes);
    }
}
