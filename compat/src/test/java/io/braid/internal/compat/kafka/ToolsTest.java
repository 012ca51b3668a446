package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka's own command-line tools. */
@Tag("slow")
class ToolsTest extends OnBraid {
    private static final String GROUPS = "consumer.group.ConsumerGroupCommand";

    @Test
    void topicsAndTheirConfigsAreManaged() {
        run("TopicCommand", "--create", "--topic", topic, "--partitions", 2, "--config", "retention.ms=9000000");
        run("TopicCommand", "--alter", "--topic", topic, "--partitions", 3);
        run("ConfigCommand", "--alter", "--topic", topic, "--add-config", "segment.ms=5");

        assertThat(run("TopicCommand", "--describe", "--topic", topic))
                .contains(
                        "PartitionCount: 3",
                        "ReplicationFactor: 2",
                        "retention.ms=9000000",
                        "segment.ms=5",
                        "Partition: 2");
        run("TopicCommand", "--delete", "--topic", topic);
        assertThat(run("TopicCommand", "--list")).doesNotContain(topic);
    }

    @Test
    void theConsoleWritesAndReadsAndAConsumerGroupIsShownResetAndDeleted() throws Exception {
        create(1);
        tool("ConsoleProducer", "--topic", topic).withInput("a\nb\nc\n").output();

        assertThat(run(
                        "consumer.ConsoleConsumer",
                        "--topic",
                        topic,
                        "--group",
                        group,
                        "--from-beginning",
                        "--max-messages",
                        2))
                .contains("a\nb\n");
        assertThat(run(GROUPS, "--describe", "--group", group)).containsPattern(topic + " +0 +2 +3 +1 ");
        run(GROUPS, "--reset-offsets", "--group", group, "--topic", topic, "--to-earliest", "--execute");
        assertThat(committed().get(first).offset()).isZero();
        assertThat(run(GROUPS, "--list", "--state")).containsPattern(group + " +Empty");
        assertThat(run(GROUPS, "--delete", "--group", group)).contains("successful");
        assertThat(run("GetOffsetShell", "--topic", topic)).contains(topic + ":0:3");
    }

    @Test
    void thePerformanceToolsWriteInTransactionsAndReadAll() throws Exception {
        create(4);

        assertThat(run(
                        "ProducerPerformance",
                        "--topic",
                        topic,
                        "--num-records",
                        50_000,
                        "--record-size",
                        100,
                        "--throughput",
                        -1,
                        "--transactional-id",
                        topic,
                        "--transaction-duration-ms",
                        100))
                .contains("50000 records sent");
        assertThat(run("ConsumerPerformance", "--topic", topic, "--num-records", 50_000))
                .contains(", 50000, ");
        assertThat(run("TransactionsCommand", "list")).containsPattern(topic + ".*CompleteCommit");
    }

    private String run(String name, Object... arguments) {
        return tool(name, arguments).output();
    }

    private Program tool(String name, Object... arguments) {
        return Program.java(
                "org.apache.kafka.tools." + name,
                Stream.concat(Stream.of("--bootstrap-server", servers.bootstrap()), Stream.of(arguments))
                        .toArray());
    }
}
