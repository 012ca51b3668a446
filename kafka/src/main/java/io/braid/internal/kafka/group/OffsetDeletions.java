package io.braid.internal.kafka.group;

import io.braid.internal.broker.consumergroup.Lodging;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.OffsetDeleteRequest;
import org.apache.kafka.common.requests.OffsetDeleteResponse;

/** Answers OffsetDelete. */
public final class OffsetDeletions {
    private record Outcome(Errors error, Set<String> subscribed) {}

    private final Routes routes;
    private final Home home;

    public OffsetDeletions(Routes routes, Home home) {
        this.routes = routes;
        this.home = home;
    }

    public void delete(Call call, OffsetDeleteRequest request) {
        List<Partition> partitions = new ArrayList<>();
        request.data()
                .topics()
                .forEach(topic -> topic.partitions()
                        .forEach(each -> partitions.add(new Partition(
                                Topic.named(topic.name()),
                                each.partitionIndex(),
                                call.allowed(Grant.Action.READ, Grant.Kind.STREAM)))));
        String name = request.data().groupId();
        routes.followAfresh(
                partitions,
                () -> {
                    List<OffsetRange> lanes = partitions.stream()
                            .filter(Partition::isSound)
                            .map(partition -> new OffsetRange(partition.route().name(), partition.laneId(), 0, 0))
                            .toList();
                    home.<Outcome>visit(
                            call.allowed(Grant.Action.ADMIN, Grant.Kind.CONSUMER_GROUP),
                            name,
                            (groups, reply) -> reply.ok(delete(groups, name, lanes)),
                            outcome -> answer(call, partitions, outcome),
                            call::fail);
                },
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    private static Outcome delete(KafkaGroups groups, String name, List<OffsetRange> lanes) {
        Lodging lodging = groups.lodging();
        Group group = groups.get(name);
        Set<String> subscribed = group == null ? Set.of() : group.subscribedTopics();
        if (subscribed == null || lodging.hasNativeMembers(name)) {
            return new Outcome(Errors.NON_EMPTY_GROUP, Set.of());
        }
        if (!groups.exists(name) || lodging.refusal(0) != null) {
            return new Outcome(
                    groups.exists(name) ? Errors.COORDINATOR_NOT_AVAILABLE : Errors.GROUP_ID_NOT_FOUND, Set.of());
        }
        // A consumer group that had only offsets stays listed for a while, as one that had members does.
        Notes notes = new Notes(lodging, name);
        notes.put(notes.head());
        notes.write();
        lodging.forget(
                name,
                lanes.stream()
                        .filter(lane -> !subscribed.contains(lane.stream()))
                        .toList());
        return new Outcome(Errors.NONE, subscribed);
    }

    private static void answer(Call call, List<Partition> partitions, Outcome outcome) {
        if (outcome.error != Errors.NONE) {
            call.fail(outcome.error);
            return;
        }
        OffsetDeleteResponse.Builder response = new OffsetDeleteResponse.Builder();
        for (Partition partition : partitions) {
            String topic = partition.topic().name();
            boolean subscribed = partition.isSound() && outcome.subscribed.contains(topic);
            response.addPartition(
                    topic, partition.index(), subscribed ? Errors.GROUP_SUBSCRIBED_TO_TOPIC : partition.error());
        }
        call.respond(response.build().data());
    }
}
