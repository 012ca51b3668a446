package io.braid.internal.kafka.cluster;

import static java.util.Objects.requireNonNull;

import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A partition that a request names, and what is known of it so far. Each kind of request adds its own fields. */
public class Partition {
    public static final int ANY_EPOCH = -1;

    private final Topic topic;
    private final int index;
    private final Predicate<String> allowed;
    private int leaderEpoch = ANY_EPOCH;
    private @Nullable Route route;
    private Errors error = Errors.NONE;
    private @Nullable String message;

    /** {@code allowed} has the names of the topics on which the request's user may do this. */
    public Partition(Topic topic, int index, Predicate<String> allowed) {
        this.allowed = allowed;
        this.topic = topic;
        this.index = index;
    }

    public final Topic topic() {
        return topic;
    }

    public final int index() {
        return index;
    }

    public final int leaderEpoch() {
        return leaderEpoch;
    }

    /** The leader epoch that the client takes for the present one. */
    public final void expect(int epoch) {
        leaderEpoch = epoch;
    }

    /** Of a partition that has been located. */
    public final Route route() {
        return requireNonNull(route);
    }

    public final long laneId() {
        return route().laneId(index);
    }

    public final Route.Log log() {
        return route().log(index);
    }

    public final boolean isSound() {
        return error == Errors.NONE;
    }

    public final Errors error() {
        return error;
    }

    public final @Nullable String message() {
        return message;
    }

    public final void refuse(Errors cause, @Nullable String text) {
        error = cause;
        message = text;
    }

    /** Takes the route, and is sound unless that lacks it or the user may not use it. */
    public final void follow(@Nullable Route found) {
        route = found;
        if (topic.isRefused(found, allowed)) {
            refuse(Errors.TOPIC_AUTHORIZATION_FAILED, null);
            return;
        }
        refuse(
                found == null ? topic.unknown() : found.has(index) ? Errors.NONE : Errors.UNKNOWN_TOPIC_OR_PARTITION,
                null);
    }
}
