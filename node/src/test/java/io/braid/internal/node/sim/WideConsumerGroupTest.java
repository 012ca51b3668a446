package io.braid.internal.node.sim;

import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.member.BraidMember;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumer groups of many streams, through failovers. */
class WideConsumerGroupTest {
    private final SimCluster cluster = SimCluster.start(layout -> {});

    @ParameterizedTest
    @EnumSource(SimConsumerGroup.Mode.class)
    void membersOfAThousandStreamsComeAndGoWhileBrokersFail(SimConsumerGroup.Mode mode) {
        List<String> inputs = SimConsumerGroup.inputs(1000);
        cluster.await(
                "the streams", cluster.connectClient().admin().createStreamsAsync(inputs, StreamConfig.defaults()));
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

    /** The members start at different times, so the failover meets each at another point of its reporting. */
    @Test
    void sharedBacklogsAreDrainedAfterAFailoverWithoutFurtherWrites() {
        List<String> inputs = SimConsumerGroup.inputs(20);
        BraidClient client = cluster.connectClient();
        cluster.await("the streams", client.admin().createStreamsAsync(inputs, StreamConfig.defaults()));
        Producer producer = client.producer().build();
        inputs.forEach(input -> cluster.await(
                "a record",
                producer.trySend(input, OutgoingRecord.of(new byte[1])).orElseThrow()));
        List<BraidMember> members = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            members.add(cluster.await(
                    "a member",
                    client.consumer()
                            .streams(inputs)
                            .consumerGroup("c" + i)
                            .shared()
                            .buildAsync()));
            cluster.simulator.runFor(Duration.ofMillis(7));
        }
        for (SimNode node : cluster.nodes) {
            node.process().kill();
            cluster.simulator.runFor(Duration.ofSeconds(3));
            cluster.startAll();
        }

        for (BraidMember member : members) {
            Set<String> read = new HashSet<>();
            cluster.simulator.runUntilPolled("the backlog is drained", () -> {
                member.poll(Duration.ZERO, record -> read.add(record.stream()));
                return read.containsAll(inputs);
            });
        }
    }
}
