package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.KafkaConfig;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AlterConfigsRequest;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DescribeConfigsRequest;
import org.apache.kafka.common.requests.DescribeConfigsResponse;
import org.apache.kafka.common.requests.IncrementalAlterConfigsRequest;
import org.jspecify.annotations.Nullable;

/** Describes and alters configs. A broker's come from its node's settings, and can only be read. */
public final class ConfigCalls {
    private static final ApiError ONLY_TOPICS =
            new ApiError(Errors.INVALID_REQUEST, "Only a topic's configs can be altered, and a broker's described.");

    private final Routes routes;

    public ConfigCalls(Routes routes) {
        this.routes = routes;
    }

    public void describe(Call call, DescribeConfigsRequest request) {
        List<DescribeConfigsRequestData.DescribeConfigsResource> resources =
                request.data().resources();
        routes.find(
                resources.stream()
                        .filter(resource -> resource.resourceType() == ConfigResource.Type.TOPIC.id())
                        .map(resource -> Topic.named(resource.resourceName()))
                        .toList(),
                found -> call.respond(new DescribeConfigsResponseData()
                        .setResults(resources.stream()
                                .map(resource -> describe(
                                        call, resource, found, request.data().includeSynonyms()))
                                .toList())),
                failure -> call.fail(Errors.REQUEST_TIMED_OUT));
    }

    public void replace(Call call, AlterConfigsRequest request) {
        AlterConfigsResponseData response = new AlterConfigsResponseData();
        Steps.all(
                request.data().resources(),
                (resource, done) -> {
                    Map<String, @Nullable String> configs = new TreeMap<>();
                    resource.configs().forEach(config -> configs.put(config.name(), config.value()));
                    UnaryOperator<StreamSpec> change = spec -> TopicConfigs.replace(spec, TopicConfigs.whole(configs));
                    alter(
                            call,
                            resource.resourceType(),
                            resource.resourceName(),
                            change,
                            request.validateOnly(),
                            error -> {
                                response.responses()
                                        .add(new AlterConfigsResponseData.AlterConfigsResourceResponse()
                                                .setResourceType(resource.resourceType())
                                                .setResourceName(resource.resourceName())
                                                .setErrorCode(error.error().code())
                                                .setErrorMessage(error.message()));
                                done.run();
                            });
                },
                () -> call.respond(response));
    }

    public void change(Call call, IncrementalAlterConfigsRequest request) {
        IncrementalAlterConfigsResponseData response = new IncrementalAlterConfigsResponseData();
        Steps.all(
                request.data().resources(),
                (resource, done) -> {
                    UnaryOperator<StreamSpec> change = spec -> changed(spec, resource.configs());
                    alter(
                            call,
                            resource.resourceType(),
                            resource.resourceName(),
                            change,
                            request.data().validateOnly(),
                            error -> {
                                response.responses()
                                        .add(new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                                                .setResourceType(resource.resourceType())
                                                .setResourceName(resource.resourceName())
                                                .setErrorCode(error.error().code())
                                                .setErrorMessage(error.message()));
                                done.run();
                            });
                },
                () -> call.respond(response));
    }

    private void alter(
            Call call,
            byte type,
            String name,
            UnaryOperator<StreamSpec> change,
            boolean validateOnly,
            Consumer<ApiError> then) {
        if (type == ConfigResource.Type.TOPIC.id()) {
            Alteration.run(routes, call, name, change, validateOnly, then);
        } else {
            then.accept(ONLY_TOPICS);
        }
    }

    private static StreamSpec changed(
            StreamSpec spec, Collection<IncrementalAlterConfigsRequestData.AlterableConfig> changes) {
        if (!AdminErrors.repeated(changes.stream().map(change -> change.name())).isEmpty()) {
            throw new InvalidRequestException("A config is named twice.");
        }
        Map<String, String> configs = TopicConfigs.given(spec);
        for (IncrementalAlterConfigsRequestData.AlterableConfig change : changes) {
            AlterConfigOp.OpType operation = AlterConfigOp.OpType.forId(change.configOperation());
            if (operation == AlterConfigOp.OpType.DELETE) {
                configs.remove(change.name());
            } else if (operation == null || change.value() == null) {
                throw new InvalidRequestException("A change of a config lacks an operation or a value.");
            } else if (operation == AlterConfigOp.OpType.SET) {
                configs.put(change.name(), change.value());
            } else {
                Set<String> items =
                        new LinkedHashSet<>(TopicConfigTable.items(change.name(), configs.get(change.name())));
                List<String> named = TopicConfigTable.items(change.name(), change.value());
                if (operation == AlterConfigOp.OpType.APPEND) {
                    items.addAll(named);
                } else {
                    named.forEach(items::remove);
                }
                configs.put(change.name(), String.join(",", items));
            }
        }
        return TopicConfigs.apply(spec, configs);
    }

    private DescribeConfigsResponseData.DescribeConfigsResult describe(
            Call call,
            DescribeConfigsRequestData.DescribeConfigsResource resource,
            Map<Topic, Route> found,
            boolean synonyms) {
        Topic topic = Topic.named(resource.resourceName());
        Route route = found.get(topic);
        ApiError error = ApiError.NONE;
        List<DescribeConfigsResponseData.DescribeConfigsResourceResult> configs = List.of();
        boolean ofBroker = resource.resourceType() == ConfigResource.Type.BROKER.id();
        if (ofBroker && !call.permits().onCluster(Grant.Action.READ)) {
            error = new ApiError(Errors.CLUSTER_AUTHORIZATION_FAILED);
        } else if (ofBroker) {
            configs = resource.resourceName().isEmpty() ? List.of() : brokerConfigs();
        } else if (resource.resourceType() != ConfigResource.Type.TOPIC.id()) {
            error = ONLY_TOPICS;
        } else if (!call.seen(Grant.Kind.STREAM).test(topic.name())) {
            error = AdminErrors.lacks(call, null, topic.name());
        } else if (route == null) {
            error = AdminErrors.unknown(topic);
        } else {
            configs = TopicConfigs.describe(route.spec());
        }
        List<String> keys = resource.configurationKeys();
        return new DescribeConfigsResponseData.DescribeConfigsResult()
                .setResourceType(resource.resourceType())
                .setResourceName(resource.resourceName())
                .setErrorCode(error.error().code())
                .setErrorMessage(error.message())
                .setConfigs(configs.stream()
                        .filter(config -> keys == null || keys.isEmpty() || keys.contains(config.name()))
                        .map(config -> synonyms ? withSynonym(config) : config)
                        .toList());
    }

    private static DescribeConfigsResponseData.DescribeConfigsResourceResult withSynonym(
            DescribeConfigsResponseData.DescribeConfigsResourceResult config) {
        return config.setSynonyms(List.of(new DescribeConfigsResponseData.DescribeConfigsSynonym()
                .setName(config.name())
                .setValue(config.value())
                .setSource(config.configSource())));
    }

    /** Those that tools and frameworks look at. */
    private List<DescribeConfigsResponseData.DescribeConfigsResourceResult> brokerConfigs() {
        KafkaConfig config = routes.cluster().config();
        int replicas = Math.min(StreamSpec.DEFAULT_REPLICAS, routes.brokers().backups());
        Map<String, Object> values = new TreeMap<>(Map.of(
                "auto.create.topics.enable",
                config.autoCreate(),
                "num.partitions",
                config.partitions(),
                "group.initial.rebalance.delay.ms",
                config.rebalanceDelay().toMillis(),
                "default.replication.factor",
                replicas,
                "min.insync.replicas",
                Math.min(StreamSpec.DEFAULT_MIN_REPLICAS, replicas),
                "message.max.bytes",
                Limits.DEFAULT_MAX_RECORD_BYTES,
                "delete.topic.enable",
                true,
                "log.cleanup.policy",
                TopicConfig.CLEANUP_POLICY_DELETE,
                "log.retention.ms",
                -1,
                "transaction.max.timeout.ms",
                ClaimTransactionalId.LONGEST_TIMEOUT.toMillis()));
        return values.entrySet().stream()
                .map(each -> new DescribeConfigsResponseData.DescribeConfigsResourceResult()
                        .setName(each.getKey())
                        .setValue(each.getValue().toString())
                        .setReadOnly(true)
                        .setDocumentation(null)
                        .setConfigSource(DescribeConfigsResponse.ConfigSource.STATIC_BROKER_CONFIG.id()))
                .toList();
    }
}
