package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Readiness;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.requests.ApiError;

/** Changes one topic's spec by reading it, working out the new one, and writing that unless another came between. */
final class Alteration {
    private Alteration() {}

    /** {@code change} may throw an {@link ApiException}. */
    static void run(
            Routes routes,
            Call call,
            String name,
            UnaryOperator<StreamSpec> change,
            boolean validateOnly,
            Consumer<ApiError> then) {
        if (!call.allowed(Grant.Action.ADMIN, Grant.Kind.STREAM).test(name)) {
            then.accept(AdminErrors.lacks(call, Grant.Action.ADMIN, name));
            return;
        }
        Topic topic = Topic.named(name);
        Consumer<Failure> onFailure = failure -> {
            if (failure.is(ErrorCode.STREAM_CHANGED)) {
                run(routes, call, name, change, validateOnly, then);
            } else {
                then.accept(AdminErrors.of(failure));
            }
        };
        routes.find(
                List.of(topic),
                found -> {
                    Route route = found.get(topic);
                    if (route == null) {
                        then.accept(new ApiError(topic.unknown()));
                        return;
                    }
                    StreamSpec spec;
                    try {
                        spec = change.apply(route.spec());
                    } catch (ApiException e) {
                        then.accept(ApiError.fromThrowable(e));
                        return;
                    }
                    Runnable done = () -> then.accept(ApiError.NONE);
                    if (validateOnly) {
                        done.run();
                    } else {
                        routes.cluster()
                                .ask(request(route, spec), altered -> awaitBrokers(routes, topic, done), onFailure);
                    }
                },
                onFailure);
    }

    private static AlterStream request(Route route, StreamSpec spec) {
        return new AlterStream(
                route.name(),
                route.streamId(),
                spec.streamlets(),
                spec.retentionMillis(),
                spec.retentionBytes(),
                false,
                List.of(new AlterStream.TopicChange(route.spec(), spec.traits(), spec.maxRecordBytes())));
    }

    private static void awaitBrokers(Routes routes, Topic topic, Runnable then) {
        routes.find(
                List.of(topic),
                found -> Readiness.await(routes.cluster(), found.values(), then),
                failure -> then.run());
    }
}
