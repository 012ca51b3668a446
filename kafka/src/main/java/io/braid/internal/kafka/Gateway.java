package io.braid.internal.kafka;

import io.braid.internal.broker.consumergroup.Guests;
import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.KafkaConfig;
import io.braid.internal.kafka.group.KafkaGroups;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.kafka.wire.KafkaConnection;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.runtime.Socket;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.jspecify.annotations.Nullable;

/** Takes one core's Kafka connections. */
public final class Gateway {
    private final Cluster cluster;
    private final Counter requests;
    private @Nullable Apis apis;

    public Gateway(Cluster cluster, MeterRegistry meters) {
        this.cluster = cluster;
        this.requests = Counter.builder("braid.kafka.requests")
                .description("Requests from Kafka's clients")
                .register(meters);
    }

    /** Loads the schemas of Kafka's messages. That takes half a second, too long for a core. */
    public static void loadCodec() throws ClassNotFoundException {
        for (Class<?> type : List.of(ApiKeys.class, Errors.class, AbstractRequest.class, AbstractResponse.class)) {
            Class.forName(type.getName(), true, type.getClassLoader());
        }
    }

    /** What runs the consumer groups of Kafka's consumers inside the broker. */
    public static Guests.Factory guests(KafkaConfig config, @Nullable Logins logins) {
        return lodging -> new KafkaGroups(lodging, config.rebalanceDelay(), logins);
    }

    /** Called on the core. {@code gateways} gives the one behind each of the node's doors. */
    public Socket.Listener accept(Door door, Socket socket, String listener, Function<Door, Gateway> gateways) {
        return new KafkaConnection(
                door,
                socket,
                listener,
                cluster.config().maxFields(),
                at -> gateways.apply(at).service());
    }

    private Consumer<Call> service() {
        if (apis == null) {
            apis = new Apis(cluster);
        }
        return apis.andThen(call -> requests.increment());
    }
}
