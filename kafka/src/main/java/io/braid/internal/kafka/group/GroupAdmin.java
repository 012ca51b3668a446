package io.braid.internal.kafka.group;

import io.braid.internal.broker.consumergroup.Lodging;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.kafka.admin.Operations;
import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ConsumerGroupDescribeRequest;
import org.apache.kafka.common.requests.DeleteGroupsRequest;
import org.apache.kafka.common.requests.DescribeGroupsRequest;
import org.apache.kafka.common.requests.DescribeGroupsResponse;
import org.apache.kafka.common.requests.ListGroupsRequest;

/** Lists, describes and deletes consumer groups, native ones included. */
public final class GroupAdmin {
    private static final short FIRST_WITH_NOT_FOUND = 6;

    private final Home home;
    private final Cluster cluster;

    public GroupAdmin(Home home, Cluster cluster) {
        this.home = home;
        this.cluster = cluster;
    }

    /** A client asks every broker, and each lists those of its own logs. */
    public void list(Call call, ListGroupsRequest request) {
        Predicate<String> states = filter(request.data().statesFilter());
        Predicate<String> types = filter(request.data().typesFilter());
        ListGroupsResponseData response = new ListGroupsResponseData();
        home.lookUp(
                found -> Steps.all(
                        found.stream()
                                .flatMap(route ->
                                        IntStream.range(0, route.partitions()).mapToObj(route::log))
                                .filter(log -> log.broker().nodeId() == cluster.nodeId())
                                .toList(),
                        (log, done) -> home.<List<ListGroupsResponseData.ListedGroup>>visit(
                                log,
                                (groups, reply) -> reply.ok(groups.lodging().names().stream()
                                        .filter(call.seen(Grant.Kind.CONSUMER_GROUP))
                                        .map(name -> Descriptions.listed(groups, name))
                                        .filter(group ->
                                                states.test(group.groupState()) && types.test(group.groupType()))
                                        .toList()),
                                listed -> {
                                    response.groups().addAll(listed);
                                    done.run();
                                },
                                error -> {
                                    response.setErrorCode(Errors.COORDINATOR_LOAD_IN_PROGRESS.code());
                                    done.run();
                                }),
                        () -> call.respond(response)),
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    public void describeClassic(Call call, DescribeGroupsRequest request) {
        Errors missing = call.version() >= FIRST_WITH_NOT_FOUND ? Errors.GROUP_ID_NOT_FOUND : Errors.NONE;
        home.visitEach(
                call.seen(Grant.Kind.CONSUMER_GROUP),
                request.data().groups(),
                (groups, name, reply) -> {
                    DescribeGroupsResponseData.DescribedGroup group = Descriptions.classic(groups, name);
                    if (group == null) {
                        group = DescribeGroupsResponse.groupError(name, missing).setGroupState("Dead");
                    }
                    if (request.data().includeAuthorizedOperations()) {
                        group.setAuthorizedOperations(Operations.onConsumerGroup(call.permits(), name));
                    }
                    reply.ok(group.setGroupId(name));
                },
                DescribeGroupsResponse::groupError,
                (List<DescribeGroupsResponseData.DescribedGroup> all) ->
                        call.respond(new DescribeGroupsResponseData().setGroups(all)));
    }

    public void describeAssigned(Call call, ConsumerGroupDescribeRequest request) {
        long clusterBits = Topic.clusterBits(cluster.clusterId());
        BiFunction<String, Errors, ConsumerGroupDescribeResponseData.DescribedGroup> refused =
                (name, error) -> new ConsumerGroupDescribeResponseData.DescribedGroup()
                        .setGroupId(name)
                        .setErrorCode(error.code());
        home.visitEach(
                call.seen(Grant.Kind.CONSUMER_GROUP),
                request.data().groupIds(),
                (groups, name, reply) -> {
                    ConsumerGroupDescribeResponseData.DescribedGroup group =
                            Descriptions.assigned(groups, name, clusterBits, call.seen(Grant.Kind.STREAM));
                    if (group != null && request.data().includeAuthorizedOperations()) {
                        group.setAuthorizedOperations(Operations.onConsumerGroup(call.permits(), name));
                    }
                    reply.ok(group == null ? refused.apply(name, Errors.GROUP_ID_NOT_FOUND) : group.setGroupId(name));
                },
                refused,
                all -> call.respond(new ConsumerGroupDescribeResponseData().setGroups(all)));
    }

    public void delete(Call call, DeleteGroupsRequest request) {
        BiFunction<String, Errors, DeleteGroupsResponseData.DeletableGroupResult> result =
                (name, error) -> new DeleteGroupsResponseData.DeletableGroupResult()
                        .setGroupId(name)
                        .setErrorCode(error.code());
        home.visitEach(
                call.allowed(Grant.Action.ADMIN, Grant.Kind.CONSUMER_GROUP),
                request.data().groupsNames().stream().distinct().toList(),
                (groups, name, reply) -> groups.lodging()
                        .catchUp(Reply.of(done -> reply.ok(result.apply(name, delete(groups, name))), reply::fail)),
                result,
                all -> {
                    DeleteGroupsResponseData response = new DeleteGroupsResponseData();
                    response.results().addAll(all);
                    call.respond(response);
                });
    }

    private static Errors delete(KafkaGroups groups, String name) {
        Lodging lodging = groups.lodging();
        if (!groups.exists(name)) {
            return Errors.GROUP_ID_NOT_FOUND;
        }
        if (groups.get(name) != null
                || lodging.hasNativeMembers(name)
                || lodging.stored(name).hasPending()) {
            return Errors.NON_EMPTY_GROUP;
        }
        if (lodging.refusal(0) != null) {
            return Errors.COORDINATOR_NOT_AVAILABLE;
        }
        lodging.write(GroupChange.ofRanges(name, GroupChange.Kind.DELETED, List.of()));
        return Errors.NONE;
    }

    private static Predicate<String> filter(List<String> wanted) {
        Set<String> names = wanted.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return name -> names.isEmpty() || names.contains(name.toLowerCase(Locale.ROOT));
    }
}
