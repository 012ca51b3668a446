package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.CreateTopicsRequest;
import org.jspecify.annotations.Nullable;

/** One CreateTopics request. */
public final class CreateTopicsCall {
    private final Routes routes;
    private final Call call;
    private final CreateTopicsRequestData request;
    private final CreateTopicsResponseData response = new CreateTopicsResponseData();

    private CreateTopicsCall(Routes routes, Call call, CreateTopicsRequestData request) {
        this.routes = routes;
        this.call = call;
        this.request = request;
    }

    public static void start(Routes routes, Call call, CreateTopicsRequest request) {
        routes.find(
                request.data().topics().stream()
                        .map(topic -> Topic.named(topic.name()))
                        .toList(),
                existing -> new CreateTopicsCall(routes, call, request.data()).create(existing.keySet()),
                failure -> call.fail(Errors.REQUEST_TIMED_OUT));
    }

    private void create(Set<Topic> existing) {
        Set<String> repeated = AdminErrors.repeated(request.topics().stream().map(topic -> topic.name()));
        repeated.forEach(name -> refuse(name, new ApiError(Errors.INVALID_REQUEST, "The topic is named twice.")));
        List<NewTopic> topics = new ArrayList<>();
        for (CreateTopicsRequestData.CreatableTopic topic : request.topics()) {
            try {
                if (!repeated.contains(topic.name())) {
                    topics.add(plan(topic, existing));
                }
            } catch (ApiException e) {
                refuse(topic.name(), ApiError.fromThrowable(e));
            }
        }
        new Creation(routes, request.validateOnly() ? List.of() : topics).run(() -> {
            topics.forEach(this::report);
            call.respond(response);
        });
    }

    /** Braid places replicas itself, so an assignment only says how many partitions and replicas there are. */
    private NewTopic plan(CreateTopicsRequestData.CreatableTopic topic, Set<Topic> existing) {
        if (!call.allowed(Grant.Action.CREATE, Grant.Kind.STREAM).test(topic.name())) {
            throw new TopicAuthorizationException(
                    AdminErrors.lacks(call, Grant.Action.CREATE, topic.name()).message());
        }
        String fault = Limits.nameFault(topic.name());
        if (fault != null) {
            throw new InvalidTopicException(fault);
        }
        if (existing.contains(Topic.named(topic.name()))) {
            throw new TopicExistsException("Topic '" + topic.name() + "' already exists.");
        }
        int partitions = topic.numPartitions();
        int replicas = topic.replicationFactor();
        if (!topic.assignments().isEmpty()) {
            if (partitions != -1 || replicas != -1) {
                throw new InvalidRequestException("Give either an assignment, or numbers of partitions and replicas.");
            }
            partitions = topic.assignments().size();
            replicas = topic.assignments().iterator().next().brokerIds().size();
        }
        partitions = partitions == -1 ? routes.cluster().config().partitions() : partitions;
        if (replicas != -1 && (replicas < 1 || replicas > Limits.MAX_REPLICAS)) {
            throw new InvalidReplicationFactorException("A topic has 1 to " + Limits.MAX_REPLICAS + " replicas.");
        }
        if (partitions < 1 || partitions > Limits.MAX_LANES_PER_STREAM) {
            throw new InvalidPartitionsException("A topic has 1 to " + Limits.MAX_LANES_PER_STREAM + " partitions.");
        }
        Map<String, @Nullable String> configs = new TreeMap<>();
        topic.configs().forEach(config -> configs.put(config.name(), config.value()));
        int backups = routes.brokers().backups();
        if (replicas > backups) {
            throw new InvalidReplicationFactorException(
                    replicas + " replicas need as many backups, but the cluster has " + backups + ".");
        }
        replicas = replicas == -1 ? Math.min(StreamSpec.DEFAULT_REPLICAS, backups) : replicas;
        return new NewTopic(topic.name(), TopicConfigs.newSpec(partitions, replicas, TopicConfigs.whole(configs)));
    }

    private void report(NewTopic topic) {
        if (topic.error.isFailure()) {
            refuse(topic.name, topic.error);
            return;
        }
        StreamSpec spec = topic.route == null ? topic.spec : topic.route.spec();
        response.topics()
                .add(new CreateTopicsResponseData.CreatableTopicResult()
                        .setName(topic.name)
                        .setTopicId(topic.route == null ? Uuid.ZERO_UUID : topic.route.id())
                        .setErrorMessage(null)
                        .setNumPartitions(spec.lanes())
                        .setReplicationFactor((short) spec.replicas())
                        .setConfigs(TopicConfigs.describe(spec).stream()
                                .map(config -> new CreateTopicsResponseData.CreatableTopicConfigs()
                                        .setName(config.name())
                                        .setValue(config.value())
                                        .setConfigSource(config.configSource()))
                                .toList()));
    }

    private void refuse(String name, ApiError error) {
        response.topics()
                .add(new CreateTopicsResponseData.CreatableTopicResult()
                        .setName(name)
                        .setErrorCode(error.error().code())
                        .setErrorMessage(error.message()));
    }
}
