package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** An idempotent Kafka producer that waits for all replicas. It copies a value into its batch before it returns. */
final class KafkaSender implements LoadTarget.Sender {
    private final Lanes lanes;
    private final Callback[] callbacks;
    private final KafkaProducer<byte[], byte[]> producer;

    KafkaSender(String servers, Lanes lanes, Workload workload, LoadTarget.Completions completions) {
        this.lanes = lanes;
        callbacks = new Callback[lanes.count()];
        Arrays.setAll(callbacks, lane -> (metadata, failure) -> {
            if (failure == null) {
                completions.acknowledged(lane, 1);
            } else {
                completions.failed(lane, 1, failure);
            }
        });
        Map<String, Object> settings = Map.of(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                servers,
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
                true,
                ProducerConfig.BATCH_SIZE_CONFIG,
                workload.chunkBytes(),
                ProducerConfig.LINGER_MS_CONFIG,
                workload.linger().toMillis(),
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                workload.bufferBytes(),
                // At the default, a request would hold only three of the largest batches.
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Math.max(1 << 20, 16 * workload.chunkBytes()),
                // The first send to each topic waits this long for metadata: at the default, a minute for 512 topics.
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                2);
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // A sender is promised a value that fills its array.
    public void send(int lane, ByteBuffer value) {
        producer.send(
                new ProducerRecord<>(lanes.stream(lane), lanes.streamlet(lane), null, value.array()), callbacks[lane]);
    }

    @Override
    public void close() {
        producer.close();
    }
}
