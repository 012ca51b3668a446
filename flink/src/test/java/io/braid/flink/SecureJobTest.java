package io.braid.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Permission;
import io.braid.client.Position;
import io.braid.client.Resource;
import io.braid.client.Security;
import java.nio.file.Path;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Flink.Resolver.class)
class SecureJobTest {
    @Test
    void anExactlyOnceJobNeedsOnlyTheDocumentedPermissions(Flink flink, @TempDir Path folder) throws Exception {
        try (SecureCluster cluster = new SecureCluster(folder)) {
            copy(flink, cluster);

            assertThat(cluster.copied()).isEqualTo(SecureCluster.VALUES);
            assertThat(cluster.asAdmin().admin().committedPositions("copiers"))
                    .extracting(Position::offset)
                    .containsExactly(3L);

            cluster.asAdmin().admin().users().revoke("job", Resource.transactionalIds("copy/"), Permission.WRITE);
            assertThatThrownBy(() -> copy(flink, cluster)).rootCause().hasMessageContainingAll("job", "write", "copy/");
        }
    }

    private static void copy(Flink flink, SecureCluster cluster) throws Exception {
        Security security =
                Security.none().withAuthority(cluster.authorityFile()).withUser("job", cluster.passwordFile());
        BraidSource<String> source = BraidSource.<String>builder()
                .setServers(cluster.servers())
                .setSecurity(security)
                .setStreams("in")
                .setConsumerGroup("copiers")
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .setBounded(BraidOffsets.latest())
                .build();
        BraidSink<String> sink = BraidSink.<String>builder()
                .setServers(cluster.servers())
                .setSecurity(security)
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStream("out")
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix("copy")
                .build();
        StreamExecutionEnvironment env = flink.environment(2, new Configuration());
        env.enableCheckpointing(100);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "in").sinkTo(sink);
        env.execute();
    }
}
