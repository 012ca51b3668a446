package io.braid.internal.kafka.fetch;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.kafka.wire.KafkaConnection;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Grant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What one connection reads, and its one fetch session. A client whose session is gone starts another by itself. */
final class Reader {
    private static final int NO_SESSION = 0;
    private static final int OPENS_SESSION = 0;
    private static final int WITHOUT_SESSION = -1;
    private static final short FIRST_WITH_TOPIC_IDS = 13;
    private static final int HEAP_BYTES_PER_PLACE = 400;

    private record Key(Topic topic, int partition) {}

    private final Leads leads;
    private final Taps taps;
    private final KafkaConnection connection;

    /** A place outlives its request, and must see a permission that is granted later. */
    private final Predicate<String> allowed;

    private Map<Key, Place> places = new HashMap<>();
    private @Nullable FetchCall current;
    private int sessionId = NO_SESSION;
    private int nextEpoch;
    private boolean byId;

    Reader(Leads leads, KafkaConnection connection) {
        this.connection = connection;
        this.allowed = name -> connection
                .user()
                .permits()
                .to(Grant.Action.READ, Grant.Kind.STREAM)
                .test(name);
        this.leads = leads;
        this.taps = new Taps(leads);
    }

    void fetch(Call call, FetchRequestData request) {
        boolean full = request.sessionEpoch() == OPENS_SESSION || request.sessionEpoch() == WITHOUT_SESSION;
        Errors error = full ? Errors.NONE : sessionFault(call, request);
        if (error != Errors.NONE) {
            call.respond(new FetchResponseData().setErrorCode(error.code()));
            return;
        }
        if (full) {
            sessionId = request.sessionEpoch() == WITHOUT_SESSION
                    ? NO_SESSION
                    : leads.cluster().loop().random().nextInt(1, Integer.MAX_VALUE);
            byId = call.version() >= FIRST_WITH_TOPIC_IDS;
        }
        nextEpoch = full || nextEpoch == Integer.MAX_VALUE ? 1 : nextEpoch + 1;
        taps.setUncommitted(request.isolationLevel() == IsolationLevel.READ_UNCOMMITTED.id());
        current = new FetchCall(call, request, sessionId, taps);
        int before = places.size();
        update(request, full, current);
        connection.pin((long) HEAP_BYTES_PER_PLACE * (places.size() - before));
        if (places.size() > Limits.MAX_LANES_PER_REQUEST) {
            current = null;
            call.hangUp("A connection may fetch from " + Limits.MAX_LANES_PER_REQUEST + " partitions.");
        } else {
            current.start();
        }
    }

    void close() {
        taps.close();
        if (current != null) {
            current.abandon();
        }
    }

    private Errors sessionFault(Call call, FetchRequestData request) {
        if (sessionId == NO_SESSION || request.sessionId() != sessionId) {
            return Errors.FETCH_SESSION_ID_NOT_FOUND;
        }
        if (request.sessionEpoch() != nextEpoch) {
            return Errors.INVALID_FETCH_SESSION_EPOCH;
        }
        return byId == (call.version() >= FIRST_WITH_TOPIC_IDS) ? Errors.NONE : Errors.FETCH_SESSION_TOPIC_ID_ERROR;
    }

    private void update(FetchRequestData request, boolean full, FetchCall call) {
        Map<Key, Place> before = places;
        places = full ? new HashMap<>() : before;
        for (FetchRequestData.FetchTopic data : request.topics()) {
            Topic topic = Topic.of(data.topic(), data.topicId());
            for (FetchRequestData.FetchPartition asked : data.partitions()) {
                Key key = new Key(topic, asked.partition());
                Place place = full ? before.remove(key) : null;
                place = place != null ? place : places.get(key);
                boolean added = place == null;
                place = place != null ? place : new Place(topic, asked.partition(), allowed);
                places.put(key, place);
                taps.want(place, asked);
                if (full || added) {
                    place.rank = taps.nextRank();
                    call.include(place);
                }
            }
        }
        if (full) {
            before.values().forEach(taps::drop);
        }
        for (FetchRequestData.ForgottenTopic data : request.forgottenTopicsData()) {
            for (int partition : data.partitions()) {
                Place place = places.remove(new Key(Topic.of(data.topic(), data.topicId()), partition));
                if (place != null) {
                    taps.drop(place);
                    call.exclude(place);
                }
            }
        }
    }
}
