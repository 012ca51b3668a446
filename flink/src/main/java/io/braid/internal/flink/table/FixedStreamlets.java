package io.braid.internal.flink.table;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.Security;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializationSchema;

/** Gives each subtask one streamlet of each stream. Streamlets that are added later are used after a restart. */
final class FixedStreamlets implements Serializable {
    private static final long serialVersionUID = 1;

    private final String servers;
    private final Security security;
    private final Duration timeout;
    private final List<String> streams;
    private final Map<String, Integer> streamlets = new HashMap<>();

    FixedStreamlets(TableOptions options) {
        this.servers = options.get(TableOptions.SERVERS);
        this.security = SecurityOptions.toSecurity(options);
        this.timeout = options.get(SinkOptions.DELIVERY_TIMEOUT);
        this.streams = new ArrayList<>(options.get(TableOptions.STREAM));
    }

    void open(SerializationSchema.InitializationContext context) {
        // The context tells of its subtask in no other way.
        int subtask = Integer.parseInt(
                requireNonNull(context.getMetricGroup().getAllVariables().get("<subtask_index>")));
        try (Braid braid = Braid.connect(servers, security, timeout)) {
            Admin admin = braid.admin().withTimeout(timeout);
            for (String stream : streams) {
                streamlets.put(
                        stream, subtask % admin.describeStream(stream).config().streamlets());
            }
        }
    }

    int of(String stream) {
        return requireNonNull(streamlets.get(stream));
    }
}
