package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outcomes of the latest requests to create or delete streams, with which their retries are answered. */
final class RecentRequests {
    static final int CAPACITY = 65_536;

    private static final Failure NO_FAILURE = new Failure(0, "");
    private static final CreateStreams.Result NO_STREAMS =
            new CreateStreams.Result(0, new StreamSpec(0, 0, 0, Durability.REPLICATED, 0, 0, 0));

    private final Map<Key, Row> oldestFirst = new LinkedHashMap<>();

    /** The names count too, so that an id used for another request does not pass for a retry. */
    record Key(long requestId, boolean creates, int namesHash) {
        static Key of(CreateStreams request) {
            return new Key(request.requestId(), true, request.names().hashCode());
        }

        static Key of(DeleteStreams request) {
            return new Key(request.requestId(), false, request.names().hashCode());
        }
    }

    /** An outcome in a form that can be stored. What does not apply is all zeros. */
    record Row(Key key, Failure failure, CreateStreams.Result created) {
        Object outcome() {
            if (failure.code() != NO_FAILURE.code()) {
                return failure;
            }
            return key.creates() ? created : Done.DONE;
        }
    }

    /** Runs {@code request} unless it has an outcome already. A failure that invites a retry is not one. */
    Object once(Key key, Supplier<?> request) {
        Object first = outcomeOf(key);
        if (first != null) {
            return first;
        }
        Object outcome = Refused.outcomeOf(request);
        Failure failure = outcome instanceof Failure refusal ? refusal : NO_FAILURE;
        if (!failure.retriable()) {
            put(new Row(key, failure, outcome instanceof CreateStreams.Result created ? created : NO_STREAMS));
        }
        return outcome;
    }

    @Nullable
    Object outcomeOf(Key key) {
        Row row = oldestFirst.get(key);
        return row == null ? null : row.outcome();
    }

    void put(Row row) {
        oldestFirst.put(row.key(), row);
        if (oldestFirst.size() > CAPACITY) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
    }

    Collection<Row> rows() {
        return oldestFirst.values();
    }
}
