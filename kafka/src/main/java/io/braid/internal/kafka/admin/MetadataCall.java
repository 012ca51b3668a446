package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.KafkaConfig;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataRequest;
import org.jspecify.annotations.Nullable;

/** One Metadata request. Its cost follows the topics that it names. */
public final class MetadataCall {
    /** Answers leave in order, so a longer wait for the coordinator would hold up the connection's writes. */
    private static final int PATIENCE_MILLIS = 2000;

    private final Routes routes;
    private final Call call;
    private final MetadataRequestData request;
    private final MetadataAnswer answer;
    private boolean over;

    private MetadataCall(Routes routes, Call call, MetadataRequestData request) {
        this.routes = routes;
        this.call = call;
        this.request = request;
        this.answer = new MetadataAnswer(routes, call, request);
    }

    public static void start(Routes routes, Listings listings, Call call, MetadataRequest request) {
        if (request.isAllTopics()) {
            listings.list(call, request.data());
        } else {
            new MetadataCall(routes, call, request.data()).lookUp();
        }
    }

    private void lookUp() {
        List<Topic> topics = request.topics().stream()
                .map(topic -> Topic.of(topic.name(), topic.topicId()))
                .distinct()
                .toList();
        Loop.Timer deadline = routes.cluster()
                .loop()
                .schedule(
                        TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS + topics.size() / 10),
                        () -> answerFromMemory(topics));
        routes.find(
                topics,
                found -> {
                    deadline.cancel();
                    if (!over) {
                        over = true;
                        createMissing(topics, found);
                    }
                },
                failure -> answerFromMemory(topics));
    }

    /** A topic without its partitions would look deleted to a consumer group's leader, which would rebalance. */
    private void answerFromMemory(List<Topic> topics) {
        if (over) {
            return;
        }
        over = true;
        if (routes.brokers().ids().isEmpty()
                || topics.stream().anyMatch(topic -> !isInvalid(topic) && !routes.remembers(topic))) {
            answer.abandon("The coordinators cannot be reached.");
        } else {
            send(topics, routes::fallBackOn);
        }
    }

    private void createMissing(List<Topic> topics, Map<Topic, Route> found) {
        KafkaConfig config = routes.cluster().config();
        StreamSpec spec = TopicConfigs.newSpec(config.partitions(), 0, Map.of());
        List<NewTopic> missing = topics.stream()
                .filter(topic -> config.autoCreate() && request.allowAutoTopicCreation())
                .filter(topic -> !found.containsKey(topic) && Limits.nameFault(topic.name()) == null)
                .filter(topic ->
                        call.allowed(Grant.Action.CREATE, Grant.Kind.STREAM).test(topic.name()))
                .map(topic -> new NewTopic(topic.name(), spec))
                .toList();
        new Creation(routes, missing).run(() -> {
            Map<Topic, Route> all = new HashMap<>(found);
            missing.stream()
                    .filter(topic -> topic.route != null)
                    .forEach(topic -> all.put(Topic.named(topic.name), topic.route));
            send(topics, all::get);
        });
    }

    private void send(List<Topic> topics, Function<Topic, @Nullable Route> known) {
        List<Route> present = new ArrayList<>();
        for (Topic topic : topics) {
            Route route = known.apply(topic);
            if (topic.isRefused(route, call.seen(Grant.Kind.STREAM))) {
                answer.add(topic, Errors.TOPIC_AUTHORIZATION_FAILED);
            } else if (route != null) {
                present.add(route);
            } else {
                answer.add(topic, isInvalid(topic) ? Errors.INVALID_TOPIC_EXCEPTION : topic.unknown());
            }
        }
        answer.add(present);
        answer.send(UnaryOperator.identity());
    }

    private static boolean isInvalid(Topic topic) {
        return topic.isNamed() && Limits.nameFault(topic.name()) != null;
    }
}
