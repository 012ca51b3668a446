package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.CreatePartitionsRequest;

/** Answers CreatePartitions. */
public final class PartitionGrowth {
    private PartitionGrowth() {}

    public static void answer(Routes routes, Call call, CreatePartitionsRequest request) {
        CreatePartitionsResponseData response = new CreatePartitionsResponseData();
        Set<String> repeated =
                AdminErrors.repeated(request.data().topics().stream().map(topic -> topic.name()));
        Steps.all(
                request.data().topics(),
                (topic, done) -> {
                    Consumer<ApiError> report = error -> {
                        response.results()
                                .add(new CreatePartitionsResponseData.CreatePartitionsTopicResult()
                                        .setName(topic.name())
                                        .setErrorCode(error.error().code())
                                        .setErrorMessage(error.message()));
                        done.run();
                    };
                    if (repeated.contains(topic.name())) {
                        report.accept(new ApiError(Errors.INVALID_REQUEST, "The topic is named twice."));
                    } else {
                        Alteration.run(
                                routes,
                                call,
                                topic.name(),
                                spec -> grown(spec, topic.count()),
                                request.data().validateOnly(),
                                report);
                    }
                },
                () -> call.respond(response));
    }

    /** Kafka's limit of size is for each partition, so the stream's grows with their number. */
    private static StreamSpec grown(StreamSpec spec, int count) {
        if (count <= spec.lanes() || count > Limits.MAX_LANES_PER_STREAM) {
            throw new InvalidPartitionsException("The topic has " + spec.lanes()
                    + " partitions, and their number can only rise, up to " + Limits.MAX_LANES_PER_STREAM + ".");
        }
        if (spec.activeGroups() > 1) {
            throw new InvalidPartitionsException("Only a stream with one active group can get more partitions.");
        }
        return TopicConfigs.apply(spec.withStreamlets(count), TopicConfigs.given(spec));
    }
}
