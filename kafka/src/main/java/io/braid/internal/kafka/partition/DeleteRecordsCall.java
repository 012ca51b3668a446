package io.braid.internal.kafka.partition;

import io.braid.internal.kafka.admin.TopicConfigs;
import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.TrimLanes;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DeleteRecordsRequest;
import org.apache.kafka.common.requests.DeleteRecordsResponse;

/** One DeleteRecords request. Each start is raised in the span that has the new one. */
public final class DeleteRecordsCall {
    private static final class Cut extends Partition {
        final DeleteRecordsResponseData.DeleteRecordsPartitionResult answer;
        long offset;

        Cut(Topic topic, DeleteRecordsRequestData.DeleteRecordsPartition asked, Predicate<String> allowed) {
            super(topic, asked.partitionIndex(), allowed);
            answer = new DeleteRecordsResponseData.DeleteRecordsPartitionResult()
                    .setPartitionIndex(index())
                    .setLowWatermark(DeleteRecordsResponse.INVALID_LOW_WATERMARK);
            offset = asked.offset();
        }
    }

    private final Leads leads;
    private final Call call;
    private final List<Cut> cuts = new ArrayList<>();
    private final DeleteRecordsResponseData response = new DeleteRecordsResponseData();

    private DeleteRecordsCall(Leads leads, Call call) {
        this.leads = leads;
        this.call = call;
    }

    public static void start(Leads leads, Call call, DeleteRecordsRequest request) {
        new DeleteRecordsCall(leads, call).start(request.data());
    }

    private void start(DeleteRecordsRequestData request) {
        for (DeleteRecordsRequestData.DeleteRecordsTopic topic : request.topics()) {
            DeleteRecordsResponseData.DeleteRecordsTopicResult answers =
                    new DeleteRecordsResponseData.DeleteRecordsTopicResult().setName(topic.name());
            response.topics().add(answers);
            topic.partitions().forEach(partition -> {
                Cut cut = new Cut(
                        Topic.named(topic.name()), partition, call.allowed(Grant.Action.ADMIN, Grant.Kind.STREAM));
                cuts.add(cut);
                answers.partitions().add(cut.answer);
            });
        }
        leads.locateAfresh(cuts, () -> {
            List<Cut> toEnd = cuts.stream()
                    .filter(cut -> cut.offset == DeleteRecordsRequest.HIGH_WATERMARK)
                    .toList();
            leads.findEnds(toEnd, (cut, end) -> cut.offset = end, this::trim);
        });
    }

    private void trim() {
        Map<Route.Log, List<Cut>> byLog = new LinkedHashMap<>();
        for (Cut cut : cuts) {
            if (cut.isSound() && !TopicConfigs.deletes(cut.route().spec())) {
                cut.refuse(Errors.POLICY_VIOLATION, null);
            } else if (cut.isSound() && cut.offset < 0) {
                cut.refuse(Errors.OFFSET_OUT_OF_RANGE, null);
            } else if (cut.isSound()) {
                byLog.computeIfAbsent(cut.route().logAt(cut.index(), cut.offset), log -> new ArrayList<>())
                        .add(cut);
            }
        }
        Steps.all(byLog.entrySet(), (each, done) -> trim(each.getKey(), each.getValue(), done), () -> {
            cuts.forEach(cut -> cut.answer.setErrorCode(cut.error().code()));
            call.respond(response);
        });
    }

    private void trim(Route.Log log, List<Cut> some, Runnable done) {
        long[] offsets = some.stream().mapToLong(cut -> cut.offset).toArray();
        leads.cluster()
                .broker(log.broker())
                .call(
                        new TrimLanes(log.id(), Leads.laneIds(some), offsets),
                        Unpooled.EMPTY_BUFFER,
                        leads.offsetsOf(some, (cut, start) -> cut.answer.setLowWatermark(start), done));
    }
}
