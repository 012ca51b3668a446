package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One partition's offset, on its way into a consumer group. */
final class Commit extends Partition {
    private final long offset;
    private final int committedEpoch;
    private final String metadata;
    private final Consumer<Short> onError;

    /** {@code onError} puts the outcome in the response. */
    Commit(
            Topic topic,
            int index,
            long offset,
            int committedEpoch,
            @Nullable String metadata,
            Predicate<String> allowed,
            Consumer<Short> onError) {
        super(topic, index, allowed);
        this.offset = offset;
        this.committedEpoch = committedEpoch;
        this.metadata = requireNonNullElse(metadata, "");
        this.onError = onError;
    }

    /** Returns whether it is to be written. A negative offset is how some clients say that they have none. */
    boolean check() {
        if (isSound() && metadata.length() > OffsetRange.MAX_METADATA_LENGTH) {
            refuse(Errors.OFFSET_METADATA_TOO_LARGE, null);
        }
        return isSound() && offset >= 0;
    }

    OffsetRange range() {
        return new OffsetRange(route().name(), laneId(), 0, offset, committedEpoch, metadata);
    }

    void report(Errors outcome) {
        onError.accept((isSound() ? outcome : error()).code());
    }
}
