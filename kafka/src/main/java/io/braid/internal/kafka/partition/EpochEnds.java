package io.braid.internal.kafka.partition;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.requests.OffsetsForLeaderEpochRequest;

/**
 * Answers OffsetForLeaderEpoch, by which a consumer asks a new leader whether what it has read is still there. It
 * always is, so every epoch so far is said to end where the partition does now. Only a recovered owner knows that.
 */
public final class EpochEnds {
    private static final class Asked extends Partition {
        final OffsetForLeaderEpochResponseData.EpochEndOffset answer;
        final int epoch;

        Asked(Topic topic, OffsetForLeaderEpochRequestData.OffsetForLeaderPartition asked, Predicate<String> allowed) {
            super(topic, asked.partition(), allowed);
            expect(asked.currentLeaderEpoch());
            answer = new OffsetForLeaderEpochResponseData.EpochEndOffset().setPartition(index());
            epoch = asked.leaderEpoch();
        }

        void take(long endOffset) {
            if (isSound() && epoch >= 0 && epoch <= route().leaderEpoch(index())) {
                answer.setLeaderEpoch(epoch).setEndOffset(endOffset);
            }
        }
    }

    private EpochEnds() {}

    public static void answer(Leads leads, Call call, OffsetsForLeaderEpochRequest request) {
        OffsetForLeaderEpochResponseData response = new OffsetForLeaderEpochResponseData();
        List<Asked> all = new ArrayList<>();
        for (OffsetForLeaderEpochRequestData.OffsetForLeaderTopic topic :
                request.data().topics()) {
            OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult answers =
                    new OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult().setTopic(topic.topic());
            response.topics().add(answers);
            topic.partitions().forEach(partition -> {
                Asked asked = new Asked(Topic.named(topic.topic()), partition, call.seen(Grant.Kind.STREAM));
                all.add(asked);
                answers.partitions().add(asked.answer);
            });
        }
        leads.locateAfresh(
                all,
                () -> leads.findEnds(all, Asked::take, () -> {
                    all.forEach(asked -> asked.answer.setErrorCode(asked.error().code()));
                    call.respond(response);
                }));
    }
}
