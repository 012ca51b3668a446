package io.braid.internal.kafka.group;

import io.braid.internal.broker.offsets.Progress;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.OffsetFetchRequest;
import org.apache.kafka.common.requests.OffsetFetchResponse;
import org.jspecify.annotations.Nullable;

/** Reads committed offsets. Those of a topic that has been deleted are left out, even before they are swept. */
public final class OffsetFetches {
    private static final OffsetRange NO_OFFSET = new OffsetRange("", 0, 0, -1);

    /** What the consumer group has of one lane. */
    private record Found(OffsetRange committed, boolean pending) {}

    private record Reading(Errors error, Map<Long, Found> byLane) {}

    private final Routes routes;
    private final Home home;

    public OffsetFetches(Routes routes, Home home) {
        this.routes = routes;
        this.home = home;
    }

    public void fetch(Call call, OffsetFetchRequest request) {
        List<OffsetFetchResponseData.OffsetFetchResponseGroup> answers = new ArrayList<>();
        Steps.all(
                request.groups(),
                (asked, done) -> fetch(
                        call,
                        asked,
                        request.requireStable(),
                        topics -> {
                            answers.add(new OffsetFetchResponseData.OffsetFetchResponseGroup()
                                    .setGroupId(asked.groupId())
                                    .setTopics(topics));
                            done.run();
                        },
                        error -> {
                            answers.add(OffsetFetchResponse.groupError(asked, error, call.version()));
                            done.run();
                        }),
                () -> call.respond(new OffsetFetchResponse.Builder(answers)
                        .build(call.version())
                        .data()));
    }

    private void fetch(
            Call call,
            OffsetFetchRequestData.OffsetFetchRequestGroup asked,
            boolean stable,
            Consumer<List<OffsetFetchResponseData.OffsetFetchResponseTopics>> onFound,
            Consumer<Errors> onError) {
        Consumer<Failure> onFailure = failure -> onError.accept(Errors.COORDINATOR_LOAD_IN_PROGRESS);
        if (asked.topics() == null) {
            read(
                    call,
                    asked,
                    null,
                    onError,
                    byLane -> routes.find(
                            byLane.values().stream()
                                    .map(found -> Topic.named(found.committed.stream()))
                                    .toList(),
                            present -> onFound.accept(answers(stillThere(call, byLane, present), byLane, stable)),
                            onFailure));
            return;
        }
        List<Partition> partitions = new ArrayList<>();
        asked.topics()
                .forEach(topic -> topic.partitionIndexes()
                        .forEach(index -> partitions.add(new Partition(
                                Topic.of(topic.name(), topic.topicId()), index, call.seen(Grant.Kind.STREAM)))));
        routes.followAfresh(
                partitions,
                () -> read(
                        call,
                        asked,
                        partitions.stream()
                                .filter(Partition::isSound)
                                .map(Partition::laneId)
                                .toList(),
                        onError,
                        byLane -> onFound.accept(answers(partitions, byLane, stable))),
                onFailure);
    }

    /** Without {@code laneIds}, all that have an offset. */
    private void read(
            Call call,
            OffsetFetchRequestData.OffsetFetchRequestGroup asked,
            @Nullable List<Long> laneIds,
            Consumer<Errors> onError,
            Consumer<Map<Long, Found>> onRead) {
        home.<Reading>visit(
                call.seen(Grant.Kind.CONSUMER_GROUP),
                asked.groupId(),
                (groups, reply) ->
                        groups.lodging().catchUp(Reply.of(done -> reply.ok(read(groups, asked, laneIds)), reply::fail)),
                reading -> {
                    if (reading.error == Errors.NONE) {
                        onRead.accept(reading.byLane);
                    } else {
                        onError.accept(reading.error);
                    }
                },
                onError);
    }

    private static Reading read(
            KafkaGroups groups, OffsetFetchRequestData.OffsetFetchRequestGroup asked, @Nullable List<Long> laneIds) {
        Errors fault = asked.memberId() != null
                        && asked.memberEpoch() >= 0
                        && groups.get(asked.groupId()) instanceof AssignedGroup group
                ? group.fetchFault(asked.memberId(), asked.memberEpoch())
                : Errors.NONE;
        StoredGroup stored = groups.lodging().stored(asked.groupId());
        Map<Long, Found> byLane = new LinkedHashMap<>();
        for (long laneId : laneIds != null ? laneIds : stored.laneIds()) {
            Progress progress = stored.progress(laneId);
            byLane.put(
                    laneId,
                    new Found(progress == null ? NO_OFFSET : progress.committed(laneId), stored.isPending(laneId)));
        }
        return new Reading(fault, byLane);
    }

    private static List<Partition> stillThere(Call call, Map<Long, Found> byLane, Map<Topic, Route> present) {
        List<Partition> partitions = new ArrayList<>();
        byLane.forEach((laneId, found) -> {
            Partition partition = new Partition(
                    Topic.named(found.committed.stream()), LaneId.index(laneId), call.seen(Grant.Kind.STREAM));
            partition.follow(present.get(partition.topic()));
            if (partition.isSound() && partition.laneId() == laneId) {
                partitions.add(partition);
            }
        });
        return partitions;
    }

    private static List<OffsetFetchResponseData.OffsetFetchResponseTopics> answers(
            List<Partition> partitions, Map<Long, Found> byLane, boolean stable) {
        Map<Topic, OffsetFetchResponseData.OffsetFetchResponseTopics> topics = new LinkedHashMap<>();
        for (Partition partition : partitions) {
            OffsetFetchResponseData.OffsetFetchResponseTopics topic = topics.computeIfAbsent(
                    partition.topic(),
                    key -> new OffsetFetchResponseData.OffsetFetchResponseTopics()
                            .setName(key.name())
                            .setTopicId(key.id()));
            Found found = new Found(NO_OFFSET, false);
            if (partition.isSound()) {
                found = byLane.getOrDefault(partition.laneId(), found);
                topic.setTopicId(partition.route().id());
            }
            Errors error = partition.error() == Errors.UNKNOWN_TOPIC_OR_PARTITION ? Errors.NONE : partition.error();
            boolean unstable = stable && found.pending;
            OffsetRange committed = unstable ? NO_OFFSET : found.committed;
            topic.partitions()
                    .add(new OffsetFetchResponseData.OffsetFetchResponsePartitions()
                            .setPartitionIndex(partition.index())
                            .setCommittedOffset(committed.endOffset())
                            .setCommittedLeaderEpoch(committed.leaderEpoch())
                            .setMetadata(committed.metadata())
                            .setErrorCode((unstable ? Errors.UNSTABLE_OFFSET_COMMIT : error).code()));
        }
        return List.copyOf(topics.values());
    }
}
