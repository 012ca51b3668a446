package io.braid.flink;

import java.util.List;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** A new stream of the shared cluster, for a sink to write text to. */
final class SinkOutput {
    /** Is also the transactional id prefix. */
    final String name = Streams.create(2);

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
        return Streams.read(name).stream()
                .map(record -> Streams.text(record.value()))
                .toList();
    }
}
