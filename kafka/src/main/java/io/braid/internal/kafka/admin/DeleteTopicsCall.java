package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Grant;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DeleteTopicsRequest;
import org.jspecify.annotations.Nullable;

/** One DeleteTopics request. */
public final class DeleteTopicsCall {
    private static final int MAX_NAMES = 2000;

    private final Routes routes;
    private final Call call;
    private final DeleteTopicsResponseData response = new DeleteTopicsResponseData();
    private final ArrayDeque<List<Route>> batches = new ArrayDeque<>();

    private DeleteTopicsCall(Routes routes, Call call) {
        this.routes = routes;
        this.call = call;
    }

    public static void start(Routes routes, Call call, DeleteTopicsRequest request) {
        List<Topic> topics = request.topics().stream()
                .map(topic -> Topic.of(topic.name(), topic.topicId()))
                .toList();
        routes.find(
                topics,
                found -> new DeleteTopicsCall(routes, call).plan(topics, found),
                failure -> call.fail(Errors.REQUEST_TIMED_OUT));
    }

    private void plan(List<Topic> topics, Map<Topic, Route> found) {
        Set<Topic> repeated = AdminErrors.repeated(topics.stream());
        Map<String, Route> doomed = new LinkedHashMap<>();
        for (Topic topic : new LinkedHashSet<>(topics)) {
            Route route = found.get(topic);
            if (topic.isRefused(route, call.allowed(Grant.Action.ADMIN, Grant.Kind.STREAM))) {
                report(
                        topic.isNamed() ? topic.name() : null,
                        topic.id(),
                        new ApiError(Errors.TOPIC_AUTHORIZATION_FAILED));
            } else if (route == null || repeated.contains(topic)) {
                Errors error = repeated.contains(topic) ? Errors.INVALID_REQUEST : topic.unknown();
                report(topic.isNamed() ? topic.name() : null, topic.id(), new ApiError(error));
            } else {
                doomed.put(route.name(), route);
            }
        }
        List<Route> all = List.copyOf(doomed.values());
        for (int from = 0; from < all.size(); from += MAX_NAMES) {
            batches.add(all.subList(from, Math.min(all.size(), from + MAX_NAMES)));
        }
        deleteNext();
    }

    private void deleteNext() {
        List<Route> batch = batches.poll();
        if (batch == null) {
            call.respond(response);
            return;
        }
        DeleteStreams request = new DeleteStreams(
                routes.cluster().loop().random().nextLong(),
                batch.stream().map(Route::name).toList());
        routes.cluster().ask(request, done -> finish(batch, ApiError.NONE), failure -> {
            if (failure.is(ErrorCode.UNKNOWN_STREAM) && batch.size() > 1) {
                batches.add(batch.subList(0, batch.size() / 2));
                batches.add(batch.subList(batch.size() / 2, batch.size()));
                deleteNext();
            } else {
                finish(batch, AdminErrors.of(failure));
            }
        });
    }

    private void finish(List<Route> batch, ApiError error) {
        batch.forEach(route -> report(route.name(), route.id(), error));
        deleteNext();
    }

    private void report(@Nullable String name, Uuid id, ApiError error) {
        response.responses()
                .add(new DeleteTopicsResponseData.DeletableTopicResult()
                        .setName(name)
                        .setTopicId(id)
                        .setErrorCode(error.error().code())
                        .setErrorMessage(error.message()));
    }
}
