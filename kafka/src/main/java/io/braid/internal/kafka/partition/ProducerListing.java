package io.braid.internal.kafka.partition;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.entry.Sequence;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListProducers;
import io.braid.internal.protocol.message.ProducerRow;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.requests.DescribeProducersRequest;

/** Answers DescribeProducers. */
public final class ProducerListing {
    private static final class Asked extends Partition {
        final DescribeProducersResponseData.PartitionResponse answer;

        Asked(Topic topic, int index, Predicate<String> allowed) {
            super(topic, index, allowed);
            answer = new DescribeProducersResponseData.PartitionResponse().setPartitionIndex(index);
        }
    }

    private ProducerListing() {}

    public static void answer(Leads leads, Call call, DescribeProducersRequest request) {
        DescribeProducersResponseData response = new DescribeProducersResponseData();
        List<Asked> all = new ArrayList<>();
        for (DescribeProducersRequestData.TopicRequest topic : request.data().topics()) {
            DescribeProducersResponseData.TopicResponse answers =
                    new DescribeProducersResponseData.TopicResponse().setName(topic.name());
            response.topics().add(answers);
            for (int index : new LinkedHashSet<>(topic.partitionIndexes())) {
                Asked asked =
                        new Asked(Topic.named(topic.name()), index, call.allowed(Grant.Action.READ, Grant.Kind.STREAM));
                all.add(asked);
                answers.partitions().add(asked.answer);
            }
        }
        leads.locate(
                all,
                () -> Steps.all(
                        all.stream().filter(Asked::isSound).toList(), (asked, done) -> ask(leads, asked, done), () -> {
                            all.forEach(asked -> asked.answer
                                    .setErrorCode(asked.error().code())
                                    .setErrorMessage(asked.message()));
                            call.respond(response);
                        }));
    }

    private static void ask(Leads leads, Asked asked, Runnable done) {
        leads.cluster()
                .local()
                .call(
                        new ListProducers(asked.log().id(), asked.laneId()),
                        result -> {
                            asked.answer.setActiveProducers(result.producers().stream()
                                    .map(ProducerListing::stateOf)
                                    .toList());
                            done.run();
                        },
                        failure -> {
                            leads.refuse(asked, failure);
                            done.run();
                        });
    }

    private static DescribeProducersResponseData.ProducerState stateOf(ListProducers.Listed listed) {
        ProducerRow row = listed.producer();
        return new DescribeProducersResponseData.ProducerState()
                .setProducerId(row.producerId())
                .setProducerEpoch(row.epoch())
                .setLastSequence(Sequence.add(row.nextSequence(), -1))
                .setLastTimestamp(row.lastWriteMillis())
                .setCoordinatorEpoch(-1)
                .setCurrentTxnStartOffset(listed.openOffset());
    }
}
