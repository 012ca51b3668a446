package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.Consumer;
import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** A new stream of the shared cluster, for a sink to write text to. */
final class SinkOutput {
    /** Is also the transactional id prefix. */
    final String name = SharedCluster.uniqueName("output");

    SinkOutput() {
        SharedCluster.braid().admin().createStream(name, StreamConfig.defaults().withStreamlets(2));
    }

    BraidSinkBuilder<String> sink(DeliveryGuarantee guarantee) {
        BraidSinkBuilder<String> builder = BraidSink.<String>builder()
                .setServers(SharedCluster.servers())
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStream(name)
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .setDeliveryGuarantee(guarantee);
        return guarantee == DeliveryGuarantee.EXACTLY_ONCE ? builder.setTransactionalIdPrefix(name) : builder;
    }

    /** The ids of the open and prepared transactions. */
    List<String> undecided() {
        return SharedCluster.braid().admin().listTransactions(name + "/").stream()
                .map(found -> found.transactionalId())
                .toList();
    }

    List<String> committed() {
        return read(name, Isolation.READ_COMMITTED).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    /** All that can be read now. */
    static List<StreamRecord> read(String stream, Isolation isolation) {
        List<StreamRecord> records = new ArrayList<>();
        try (Consumer consumer = SharedCluster.braid()
                .consumer()
                .streams(stream)
                .isolation(isolation)
                .from(Start.earliest())
                .build()) {
            for (Position end : consumer.endPositions()) {
                while (consumer.position(new StreamLane(stream, end.streamlet(), end.lane())) < end.offset()) {
                    records.addAll(consumer.poll(Duration.ofMillis(10)));
                }
            }
        }
        return records;
    }
}
