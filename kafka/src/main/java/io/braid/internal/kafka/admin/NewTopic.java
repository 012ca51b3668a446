package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.protocol.message.StreamSpec;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** A topic that is to be created, and what has become of it. */
final class NewTopic {
    final String name;
    final StreamSpec spec;
    ApiError error = ApiError.NONE;

    /** Set if a topic of that name exists afterwards, whoever has made it. */
    @Nullable
    Route route;

    NewTopic(String name, StreamSpec spec) {
        this.name = name;
        this.spec = spec;
    }
}
