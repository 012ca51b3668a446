package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.junit.jupiter.api.Test;

class KafkaMetadataTest {
    private final SimCluster cluster = SimCluster.start(layout -> {});
    private final SimKafkaClient client = new SimKafkaClient(cluster);

    @Test
    void withoutTheCoordinatorsNoTopicIsGivenWithoutItsPartitions() {
        cluster.createLane("seen");
        cluster.createLane("unseen");
        assertThat(ask("seen").topics().find("seen").partitions()).hasSize(1);

        cluster.nodes.subList(1, 3).forEach(node -> node.process().kill());

        assertThat(ask("seen").topics().find("seen").partitions()).hasSize(1);
        assertThat(ask("seen", "unseen")).isNull();

        cluster.startAll();
        assertThat(ask("seen", "unseen").topics().find("unseen").partitions()).hasSize(1);
    }

    /** Null if the broker hangs up. */
    private MetadataResponseData ask(String... topics) {
        MetadataRequestData request = new MetadataRequestData();
        for (String topic : topics) {
            request.topics().add(new MetadataRequestData.MetadataRequestTopic().setName(topic));
        }
        CompletableFuture<MetadataResponseData> answer = new CompletableFuture<>();
        client.<MetadataResponseData>ask(0, request, 12, answer::complete, () -> answer.complete(null));
        return cluster.await("an answer", answer);
    }
}
