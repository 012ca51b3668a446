package io.braid.internal.kafka.fetch;

import static java.util.Objects.requireNonNull;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.kafka.wire.KafkaConnection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.requests.FetchRequest;

/** The readers of one core's connections. */
public final class Fetches {
    private final Leads leads;
    private final Map<KafkaConnection, Reader> readers = new HashMap<>();

    public Fetches(Leads leads) {
        this.leads = leads;
    }

    public void fetch(Call call, FetchRequest request) {
        KafkaConnection connection = call.connection();
        Reader reader = readers.computeIfAbsent(connection, key -> {
            connection.onClose(() -> requireNonNull(readers.remove(connection)).close());
            return new Reader(leads, connection);
        });
        reader.fetch(call, request.data());
    }
}
