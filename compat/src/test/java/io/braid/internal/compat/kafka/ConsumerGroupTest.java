package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.OffsetFetchRequest;
import org.apache.kafka.common.requests.OffsetFetchResponse;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("conformance")
class ConsumerGroupTest extends Scenario {
    private static final String ASSIGNORS = "partition.assignment.strategy=org.apache.kafka.clients.consumer.";
    private static final String NEWER = "group.protocol=consumer";

    @ParameterizedTest
    @ValueSource(strings = {ASSIGNORS + "RangeAssignor", ASSIGNORS + "CooperativeStickyAssignor", NEWER})
    void membersShareThePartitionsAndGoOnWhereOthersStopped(String protocol) throws Exception {
        create(4);
        write("a", "b");
        KafkaConsumer<String, String> one = member(protocol);
        assertThat(values(poll(one, 2))).containsExactly("a", "b");
        one.commitSync();

        KafkaConsumer<String, String> two = member(protocol);
        settle(2, one, two);
        assertThat(one.assignment()).doesNotContainAnyElementsOf(two.assignment());
        assertThat(description().members())
                .extracting(member -> member.assignment().topicPartitions())
                .containsExactlyInAnyOrder(one.assignment(), two.assignment());
        assertThat(admin.listGroups(new ListGroupsOptions().inGroupStates(Set.of(GroupState.STABLE)))
                        .all()
                        .get())
                .filteredOn(listing -> listing.groupId().equals(group))
                .extracting(listing -> listing.type().orElseThrow())
                .containsExactly(protocol.equals(NEWER) ? GroupType.CONSUMER : GroupType.CLASSIC);
        assertThat(errorOf(admin.deleteConsumerGroups(List.of(group)).all())).isEqualTo(Errors.NON_EMPTY_GROUP);
        assertThat(errorOf(
                        admin.deleteConsumerGroupOffsets(group, Set.of(first)).all()))
                .isEqualTo(Errors.GROUP_SUBSCRIBED_TO_TOPIC);
        assertThat(errorOf(admin.alterConsumerGroupOffsets(group, Map.of(first, new OffsetAndMetadata(0)))
                        .all()))
                .isEqualTo(Errors.UNKNOWN_MEMBER_ID);

        one.close();
        write("c");
        assertThat(values(poll(two, 1))).containsExactly("c");
        two.close();
        assertThat(description().groupState()).isEqualTo(GroupState.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(strings = {ASSIGNORS + "RangeAssignor", NEWER})
    void aStaticMemberComesBackToItsPartitions(String protocol) throws Exception {
        create(2);
        KafkaConsumer<String, String> one = member(protocol, "group.instance.id=one");
        KafkaConsumer<String, String> two = member(protocol, "group.instance.id=two");
        settle(1, one, two);
        Set<TopicPartition> had = one.assignment();
        int generation = two.groupMetadata().generationId();

        one.close();
        KafkaConsumer<String, String> again = member(protocol, "group.instance.id=one");
        settle(1, again, two);

        assertThat(again.assignment()).isEqualTo(had);
        assertThat(two.groupMetadata().generationId()).isEqualTo(generation);
        again.close();
        admin.removeMembersFromConsumerGroup(
                        group, new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("one"))))
                .all()
                .get();
        settle(2, two);
    }

    @Test
    void theBrokerMatchesAPatternAlsoAgainstLaterTopicsAndPartitions() throws Exception {
        create(1);
        KafkaConsumer<String, String> member = consumer("group.id=" + group, NEWER, "group.remote.assignor=range");
        member.subscribe(new SubscriptionPattern(topic + ".*"));
        settle(1, member);

        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
        create(topic + "-later", 1);

        settle(3, member);
        assertThat(description().partitionAssignor()).isEqualTo("range");
    }

    @Test
    void offsetsKeepTheirMetadataAndCanBeDeleted() throws Exception {
        create(2);
        TopicPartition second = new TopicPartition(topic, 1);
        Map<TopicPartition, OffsetAndMetadata> offsets =
                Map.of(first, new OffsetAndMetadata(7, Optional.of(0), "größe"), second, new OffsetAndMetadata(0));
        assertThat(errorOf(admin.deleteConsumerGroups(List.of(group)).all())).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        assertThat(errorOf(admin.describeConsumerGroups(List.of(group)).all())).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        assertThat(errorOf(
                        admin.deleteConsumerGroupOffsets(group, Set.of(first)).all()))
                .isEqualTo(Errors.GROUP_ID_NOT_FOUND);

        admin.alterConsumerGroupOffsets(group, offsets).all().get();

        assertThat(committed()).isEqualTo(offsets);
        assertThat(description().isSimpleConsumerGroup()).isTrue();
        assertThat(errorOf(admin.alterConsumerGroupOffsets(
                                group, Map.of(first, new OffsetAndMetadata(1, "x".repeat(4097))))
                        .all()))
                .isEqualTo(Errors.OFFSET_METADATA_TOO_LARGE);
        assertThat(Requests.errorOf(groupLine().ask(Requests.commit(group, new TopicPartition(topic, 2), 1), 8)))
                .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        admin.deleteConsumerGroupOffsets(group, Set.of(first)).all().get();
        assertThat(committed()).containsOnlyKeys(second);
        admin.deleteConsumerGroups(List.of(group)).all().get();
        assertThat(committed()).isEmpty();
    }

    @Test
    void everyVersionCommitsAndFetchesOffsets() throws Exception {
        create(1);
        Uuid id = describe().topicId();
        Line line = groupLine();

        for (short version : ApiKeys.OFFSET_FETCH.allVersions()) {
            OffsetCommitRequestData commit = Requests.commit(group, first, version);
            commit.topics().get(0).setTopicId(id);
            assertThat(Requests.errorOf(line.ask(commit, Math.max(2, version)))).isEqualTo(Errors.NONE);
            OffsetFetchRequestData.OffsetFetchRequestGroup asked = new OffsetFetchRequestData.OffsetFetchRequestGroup()
                    .setGroupId(group)
                    .setTopics(List.of(new OffsetFetchRequestData.OffsetFetchRequestTopics()
                            .setName(topic)
                            .setTopicId(id)
                            .setPartitionIndexes(List.of(0, 1))));
            OffsetFetchRequest fetch = OffsetFetchRequest.Builder.forTopicIdsOrNames(
                            new OffsetFetchRequestData().setGroups(List.of(asked)), false)
                    .build(version);
            assertThat(new OffsetFetchResponse(line.ask(fetch.data(), version), version)
                            .group(group)
                            .topics()
                            .get(0)
                            .partitions())
                    .extracting(partition -> partition.committedOffset())
                    .containsExactly((long) version, -1L);
        }
    }

    private KafkaConsumer<String, String> member(String protocol, String... more) {
        List<String> pairs = new ArrayList<>(List.of(more));
        pairs.addAll(List.of("group.id=" + group, protocol));
        if (!protocol.equals(NEWER)) {
            pairs.add("heartbeat.interval.ms=100");
        }
        KafkaConsumer<String, String> member = consumer(pairs.toArray(String[]::new));
        member.subscribe(List.of(topic));
        return member;
    }

    @SafeVarargs
    private void settle(int share, KafkaConsumer<String, String>... members) {
        eventually().until(() -> {
            Stream.of(members)
                    .forEach(member ->
                            assertThat(member.poll(Duration.ofMillis(20))).isEmpty());
            return Stream.of(members).allMatch(member -> member.assignment().size() == share)
                    && description().groupState() == GroupState.STABLE;
        });
    }

    private ConsumerGroupDescription description() throws Exception {
        return admin.describeConsumerGroups(List.of(group)).all().get().get(group);
    }
}
