import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Copies TOPIC to TOPIC-out with Flink's own Kafka connector, exactly once, and fails twice on the way. */
public final class FlinkCopy {
    private static final AtomicInteger FAILURES = new AtomicInteger();

    private FlinkCopy() {}

    public static void main(String[] arguments) throws Exception {
        String topic = arguments[1];
        Configuration settings = new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 2)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100));
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(2, settings);
        flink.enableCheckpointing(300);
        KafkaSource<String> source = KafkaSource.<String>builder()
                .setBootstrapServers(arguments[0])
                .setTopics(topic)
                .setGroupId(topic)
                .setProperty("max.poll.records", "10")
                .setBounded(OffsetsInitializer.latest())
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        KafkaSink<String> sink = KafkaSink.<String>builder()
                .setBootstrapServers(arguments[0])
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(topic)
                .setTransactionNamingStrategy(TransactionNamingStrategy.valueOf(arguments[2]))
                .setRecordSerializer(KafkaRecordSerializationSchema.<String>builder()
                        .setTopic(topic + "-out")
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build();
        flink.fromSource(source, WatermarkStrategy.noWatermarks(), "in")
                .map(new Stumbling())
                .sinkTo(sink);
        flink.execute();
        System.out.println("failures " + Math.min(2, FAILURES.get()));
    }

    /** Fails some records after a checkpoint. Until both failures are over it is slow, so that checkpoints come. */
    private static final class Stumbling implements MapFunction<String, String>, CheckpointListener {
        private boolean checkpointed;
        private int since;

        @Override
        public String map(String value) throws InterruptedException {
            if (checkpointed && ++since == 20 && FAILURES.getAndIncrement() < 2) {
                throw new IllegalStateException("A planned failure.");
            }
            Thread.sleep(FAILURES.get() < 2 ? 10 : 0);
            return value;
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) {
            checkpointed = true;
        }
    }
}
