package io.braid.flink;

import static io.braid.flink.Streams.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Flink.Resolver.class)
class ExampleTest {
    @Test
    void theDataStreamExampleOfTheDocsRuns(Flink flink) throws Exception {
        assertThat(Files.readString(Path.of("src/test/java/io/braid/flink/ExampleTest.java")))
                .containsIgnoringWhitespaces(Docs.example("java"));
        Streams.send(
                Streams.create("visits", 2),
                Streams.record("ada /cart"),
                Streams.record("bob /home"),
                Streams.record("eve /cart"));
        SharedCluster.braid().admin().sealStream("visits");
        Streams.create("carts", 1);

        runExample(flink.environment(2, new Configuration()), SharedCluster.servers());

        assertThat(Streams.read("carts"))
                .extracting(record -> text(record.key()) + "=" + text(record.value()))
                .containsExactlyInAnyOrder("ada=ada /cart", "eve=eve /cart");
    }

    private static void runExample(StreamExecutionEnvironment env, String servers) throws Exception {
        BraidSource<String> source = BraidSource.<String>builder()
                .setServers(servers)
                .setStreams("visits")
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .setBounded(BraidOffsets.sealed())
                .build();
        BraidSink<String> sink = BraidSink.<String>builder()
                .setServers(servers)
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStream("carts")
                        .setKeySerializationSchema(visit -> visit.split(" ")[0].getBytes(UTF_8))
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix("cart-job")
                .build();
        env.enableCheckpointing(1000);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "visits")
                .uid("visits")
                .filter(visit -> visit.endsWith(" /cart"))
                .sinkTo(sink)
                .uid("carts");
        env.execute();
    }
}
