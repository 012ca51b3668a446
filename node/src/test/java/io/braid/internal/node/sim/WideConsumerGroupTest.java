package io.braid.internal.node.sim;

import io.braid.client.StreamConfig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link SimConsumerGroup} has the checks. Most of these lanes get one record, so no later one hides a stall. */
class WideConsumerGroupTest {
    private final SimCluster cluster = SimCluster.start(layout -> {});

    @ParameterizedTest
    @EnumSource(SimConsumerGroup.Mode.class)
    void membersOfAThousandStreamsComeAndGoWhileBrokersFail(SimConsumerGroup.Mode mode) {
        List<String> inputs = SimConsumerGroup.inputs(1000);
        cluster.await("the streams", cluster.connectClient().admin().createStreamsAsync(inputs, StreamConfig.defaults()));
        cluster.createLane(SimConsumerGroup.OUTPUT);
        SimConsumerGroup group = new SimConsumerGroup(cluster, inputs, mode);

        // Each in turn, since any of them may keep the consumer group.
        for (SimNode node : cluster.nodes) {
            cluster.simulator.runFor(Duration.ofSeconds(2));
            node.process().kill();
            cluster.simulator.runFor(Duration.ofSeconds(3));
            node.start();
        }
        group.stop();
        cluster.awaitHealthy();
        group.settle();
        group.audit();
    }
}
