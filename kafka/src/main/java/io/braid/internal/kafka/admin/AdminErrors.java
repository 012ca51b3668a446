package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Kafka's errors for what the coordinator says about a change of topics. */
final class AdminErrors {
    private AdminErrors() {}

    static ApiError of(Failure failure) {
        Errors error = switch (failure.error()) {
            case STREAM_EXISTS -> Errors.TOPIC_ALREADY_EXISTS;
            case UNKNOWN_STREAM -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
            case INVALID_NAME -> Errors.INVALID_TOPIC_EXCEPTION;
            case INVALID_CONFIG -> Errors.INVALID_CONFIG;
            case NOT_ENOUGH_BACKUPS -> Errors.INVALID_REPLICATION_FACTOR;
            case LIMIT_EXCEEDED, SEALED -> Errors.POLICY_VIOLATION;
            default -> failure.retriable() ? Errors.REQUEST_TIMED_OUT : Errors.INVALID_REQUEST;
        };
        return new ApiError(error, failure.message());
    }

    static ApiError lacks(Call call, Grant.@Nullable Action action, String topic) {
        return new ApiError(
                Errors.TOPIC_AUTHORIZATION_FAILED,
                call.connection().user().lacks(action, Grant.Kind.STREAM, topic).message());
    }

    static ApiError unknown(Topic topic) {
        String fault = topic.isNamed() ? Limits.nameFault(topic.name()) : null;
        return fault != null ? new ApiError(Errors.INVALID_TOPIC_EXCEPTION, fault) : new ApiError(topic.unknown());
    }

    /** Those that are in {@code names} more than once. */
    static <T> Set<T> repeated(Stream<T> names) {
        Set<T> seen = new HashSet<>();
        return names.filter(name -> !seen.add(name)).collect(Collectors.toSet());
    }
}
