package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DeletedRecords;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("conformance")
class AdminTest extends Scenario {
    private final ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);

    @Test
    void theClusterAndATopicAreDescribed() throws Exception {
        create(3);

        TopicDescription byName = describe();

        assertThat(admin.describeCluster().nodes().get())
                .hasSize(Servers.BROKERS)
                .contains(admin.describeCluster().controller().get());
        assertThat(admin.listTopics().names().get()).contains(topic).noneMatch(name -> name.startsWith("$"));
        assertThat(byName.partitions())
                .hasSize(3)
                .allSatisfy(
                        partition -> assertThat(partition.replicas()).hasSize(2).startsWith(partition.leader()));
        assertThat(admin.describeTopics(TopicCollection.ofTopicIds(List.of(byName.topicId())))
                        .allTopicIds()
                        .get()
                        .values())
                .extracting(TopicDescription::name)
                .containsExactly(topic);
        assertThat(admin.listPartitionReassignments().reassignments().get()).isEmpty();
    }

    @Test
    void eachTopicOfARequestHasItsOwnOutcome() throws Exception {
        create(1);
        Map<NewTopic, Errors> expected = Map.of(
                new NewTopic(topic, 1, (short) 1),
                Errors.TOPIC_ALREADY_EXISTS,
                new NewTopic(topic + " a", 1, (short) 1),
                Errors.INVALID_TOPIC_EXCEPTION,
                new NewTopic(topic + "-b", 0, (short) 1),
                Errors.INVALID_PARTITIONS,
                new NewTopic(topic + "-c", 1, (short) 3),
                Errors.INVALID_REPLICATION_FACTOR,
                new NewTopic(topic + "-d", 1, (short) 1).configs(mapOf("no.such=1")),
                Errors.INVALID_CONFIG,
                new NewTopic(topic + "-e", 1, (short) 1).configs(mapOf("retention.ms=soon")),
                Errors.INVALID_CONFIG,
                new NewTopic(topic + "-f", Optional.empty(), Optional.empty()),
                Errors.NONE,
                new NewTopic(topic + "-g", Map.of(0, List.of(0, 1), 1, List.of(1, 0))),
                Errors.NONE);

        CreateTopicsResult result = admin.createTopics(expected.keySet());

        for (Map.Entry<NewTopic, Errors> each : expected.entrySet()) {
            assertThat(errorOf(result.values().get(each.getKey().name())))
                    .as(each.toString())
                    .isEqualTo(each.getValue());
        }
        assertThat(result.numPartitions(topic + "-g").get()).isEqualTo(2);
    }

    @Test
    void validatingChangesNothing() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1)), new CreateTopicsOptions().validateOnly(true))
                .all()
                .get();
        create(1);
        admin.createPartitions(
                        Map.of(topic, NewPartitions.increaseTo(2)), new CreatePartitionsOptions().validateOnly(true))
                .all()
                .get();

        assertThat(describe().partitions()).hasSize(1);
    }

    @Test
    void aTopicThatIsCreatedAgainHasANewIdAndNoRecordsOrOffsets() throws Exception {
        create(1);
        write("old");
        Uuid former = describe().topicId();
        admin.alterConsumerGroupOffsets(group, Map.of(first, new OffsetAndMetadata(1)))
                .all()
                .get();

        admin.deleteTopics(TopicCollection.ofTopicIds(List.of(former))).all().get();
        assertThat(errorOf(admin.deleteTopics(List.of(topic)).all())).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorOf(admin.deleteTopics(TopicCollection.ofTopicIds(List.of(former)))
                        .all()))
                .isEqualTo(Errors.UNKNOWN_TOPIC_ID);
        create(1);
        write("new");

        assertThat(describe().topicId()).isNotEqualTo(former);
        assertThat(values(readAll())).containsExactly("new");
        eventually().until(() -> committed().isEmpty());
        assertThat(consumer("group.id=" + group).committed(Set.of(first)).get(first))
                .isNull();
    }

    @Test
    void partitionsCanOnlyBeAdded() throws Exception {
        create(1, "retention.bytes=5000000");

        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();

        assertThat(producer()
                        .send(new ProducerRecord<>(topic, 2, "k", "v"))
                        .get()
                        .offset())
                .isZero();
        assertThat(given()).isEqualTo(mapOf("retention.bytes=5000000"));
        assertThat(errorOf(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                        .all()))
                .isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(errorOf(admin.createPartitions(Map.of("no-" + topic, NewPartitions.increaseTo(3)))
                        .all()))
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void recordsAreDeletedUpToAnOffset() throws Exception {
        create(1);
        write("a", "b", "c");

        assertThat(deleteBefore(1).get().lowWatermark()).isEqualTo(1);
        assertThat(values(readAll())).containsExactly("b", "c");
        assertThat(deleteBefore(0).get().lowWatermark()).isEqualTo(1);
        assertThat(errorOf(deleteBefore(4))).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        assertThat(deleteBefore(-1).get().lowWatermark()).isEqualTo(3);
        assertThat(offset(OffsetSpec.earliest())).isEqualTo(3);
    }

    @Test
    void aCompactedTopicsRecordsCannotBeDeleted() throws Exception {
        create(1, "cleanup.policy=compact");
        write("a");

        assertThat(errorOf(deleteBefore(1))).isEqualTo(Errors.POLICY_VIOLATION);
    }

    @Test
    void configsAreKeptAndAltered() throws Exception {
        String[] configs = {
            "retention.ms=60000",
            "min.insync.replicas=1",
            "flush.messages=1",
            "segment.bytes=2000000",
            "cleanup.policy=compact"
        };
        create(1, configs);
        assertThat(given()).isEqualTo(mapOf(configs));

        assertThat(alter("cleanup.policy", "delete", AlterConfigOp.OpType.APPEND))
                .isEqualTo(Errors.NONE);
        assertThat(alter("segment.bytes", null, AlterConfigOp.OpType.DELETE)).isEqualTo(Errors.NONE);
        assertThat(alter("max.message.bytes", "500", AlterConfigOp.OpType.SET)).isEqualTo(Errors.NONE);
        assertThat(alter("retention.ms", "-2", AlterConfigOp.OpType.SET)).isEqualTo(Errors.INVALID_CONFIG);
        assertThat(alter("retention.ms", "1", AlterConfigOp.OpType.APPEND)).isEqualTo(Errors.INVALID_CONFIG);

        eventually()
                .untilAsserted(() -> assertThat(given())
                        .isEqualTo(mapOf(
                                "retention.ms=60000",
                                "min.insync.replicas=1",
                                "flush.messages=1",
                                "max.message.bytes=500",
                                "cleanup.policy=compact,delete")));
        KafkaProducer<String, String> producer = producer();
        eventually()
                .until(() -> errorOf(producer.send(new ProducerRecord<>(topic, "k", "x".repeat(500))))
                        == Errors.MESSAGE_TOO_LARGE);
    }

    @Test
    void theOlderRequestReplacesAllConfigs() throws Exception {
        create(1, "retention.ms=60000");
        AlterConfigsRequestData request = new AlterConfigsRequestData();
        request.resources()
                .add(new AlterConfigsRequestData.AlterConfigsResource()
                        .setResourceType(resource.type().id())
                        .setResourceName(topic));
        request.resources()
                .iterator()
                .next()
                .configs()
                .add(new AlterConfigsRequestData.AlterableConfig()
                        .setName("segment.ms")
                        .setValue("7"));

        assertThat(anyLine()
                        .<AlterConfigsResponseData>ask(request, 1)
                        .responses()
                        .get(0)
                        .errorCode())
                .isZero();

        eventually().until(() -> given().equals(mapOf("segment.ms=7")));
    }

    @Test
    void aTopicHasEveryConfigThatTheClientKnows() throws Exception {
        create(1);
        List<String> known = new ArrayList<>();
        for (Field field : TopicConfig.class.getFields()) {
            if (field.getName().endsWith("_CONFIG") && !field.isAnnotationPresent(Deprecated.class)) {
                known.add((String) field.get(null));
            }
        }

        assertThat(admin.describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .entries())
                .extracting(ConfigEntry::name)
                .containsAll(known);
    }

    @Test
    void aBrokerSaysItsDefaultsAndAnUnknownTopicHasNoConfigs() throws Exception {
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "0");

        assertThat(admin.describeConfigs(List.of(broker))
                        .all()
                        .get()
                        .get(broker)
                        .get("num.partitions")
                        .value())
                .isEqualTo("1");
        assertThat(errorOf(admin.describeConfigs(List.of(resource)).all()))
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(alter("retention.ms", "1", AlterConfigOp.OpType.SET)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(metadata(anyLine(), topic).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        assertThat(metadata(anyLine(), "$consumer-groups").errorCode())
                .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
    }

    private Future<DeletedRecords> deleteBefore(long offset) {
        return admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(offset)))
                .lowWatermarks()
                .get(first);
    }

    private Errors alter(String name, String value, AlterConfigOp.OpType operation) throws InterruptedException {
        return errorOf(admin.incrementalAlterConfigs(
                        Map.of(resource, List.of(new AlterConfigOp(new ConfigEntry(name, value), operation))))
                .all());
    }

    private Map<String, String> given() throws Exception {
        return admin.describeConfigs(List.of(resource)).all().get().get(resource).entries().stream()
                .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }
}
