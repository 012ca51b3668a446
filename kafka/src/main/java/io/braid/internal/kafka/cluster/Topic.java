package io.braid.internal.kafka.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A topic as a request names it: by name, or by id with an empty name. */
public record Topic(String name, Uuid id) {
    public static Topic named(String name) {
        return new Topic(name, Uuid.ZERO_UUID);
    }

    /** For a message that has one or the other, by its version. */
    public static Topic of(@Nullable String name, Uuid id) {
        return id.equals(Uuid.ZERO_UUID) ? named(requireNonNullElse(name, "")) : new Topic("", id);
    }

    /** A topic's id is this half of a UUID, which stands for the cluster, and then its stream's id. */
    public static long clusterBits(String clusterId) {
        // Without its top bits, since tools take an id whose text starts with a dash for an option.
        return UUID.nameUUIDFromBytes(clusterId.getBytes(UTF_8)).getMostSignificantBits() & Long.MAX_VALUE;
    }

    public boolean isNamed() {
        return id.equals(Uuid.ZERO_UUID);
    }

    /** Whether it is not among {@code allowed}. An id without a route has no name to be refused. */
    public boolean isRefused(@Nullable Route route, Predicate<String> allowed) {
        return (route != null || isNamed()) && !allowed.test(route == null ? name : route.name());
    }

    /** What a client is told when there is no such topic. */
    public Errors unknown() {
        return isNamed() ? Errors.UNKNOWN_TOPIC_OR_PARTITION : Errors.UNKNOWN_TOPIC_ID;
    }
}
