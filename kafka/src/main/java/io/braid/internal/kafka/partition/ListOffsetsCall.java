package io.braid.internal.kafka.partition;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** One ListOffsets request. A lane that has moved is searched span by span, at whichever brokers have those. */
public final class ListOffsetsCall {
    private record Question(Route.Log log, long timestamp) {}

    private static final class Search extends Partition {
        final ListOffsetsResponseData.ListOffsetsPartitionResponse answer;

        /** As {@link FindOffsets} has it. */
        long timestamp;

        int span;

        Search(Topic topic, ListOffsetsRequestData.ListOffsetsPartition asked, Predicate<String> allowed) {
            super(topic, asked.partitionIndex(), allowed);
            expect(asked.currentLeaderEpoch());
            answer = new ListOffsetsResponseData.ListOffsetsPartitionResponse().setPartitionIndex(index());
            timestamp = asked.timestamp();
        }

        Question question() {
            boolean fromStart = timestamp >= 0 || timestamp == FindOffsets.EARLIEST;
            return new Question(fromStart ? route().spans(index()).get(span).log() : log(), timestamp);
        }
    }

    private final Leads leads;
    private final Call call;
    private final boolean committed;
    private final List<Search> searches = new ArrayList<>();
    private final ListOffsetsResponseData response = new ListOffsetsResponseData();

    private ListOffsetsCall(Leads leads, Call call, boolean committed) {
        this.leads = leads;
        this.call = call;
        this.committed = committed;
    }

    public static void start(Leads leads, Call call, ListOffsetsRequest request) {
        new ListOffsetsCall(leads, call, request.data().isolationLevel() == IsolationLevel.READ_COMMITTED.id())
                .start(request);
    }

    private void start(ListOffsetsRequest request) {
        for (ListOffsetsRequestData.ListOffsetsTopic topic : request.topics()) {
            ListOffsetsResponseData.ListOffsetsTopicResponse answers =
                    new ListOffsetsResponseData.ListOffsetsTopicResponse().setName(topic.name());
            response.topics().add(answers);
            for (ListOffsetsRequestData.ListOffsetsPartition asked : topic.partitions()) {
                Search search = new Search(Topic.named(topic.name()), asked, call.seen(Grant.Kind.STREAM));
                searches.add(search);
                answers.partitions().add(search.answer);
            }
        }
        leads.locate(searches, () -> {
            List<Search> open = new ArrayList<>();
            for (Search search : searches) {
                if (request.duplicatePartitions()
                        .contains(new TopicPartition(search.topic().name(), search.index()))) {
                    search.refuse(Errors.INVALID_REQUEST, null);
                }
                if (search.isSound() && translate(search)) {
                    open.add(search);
                }
            }
            ask(open);
        });
    }

    /** Returns false when there is nothing to look for. */
    private boolean translate(Search search) {
        long asked = search.timestamp;
        if (asked == ListOffsetsRequest.LATEST_TIMESTAMP) {
            search.timestamp = committed ? FindOffsets.STABLE : FindOffsets.LATEST;
        } else if (asked == ListOffsetsRequest.EARLIEST_TIMESTAMP
                || asked == ListOffsetsRequest.EARLIEST_LOCAL_TIMESTAMP) {
            search.timestamp = FindOffsets.EARLIEST;
        } else if (asked == ListOffsetsRequest.MAX_TIMESTAMP) {
            search.timestamp = FindOffsets.HIGHEST;
        } else if (asked < 0) {
            if (asked < ListOffsetsRequest.EARLIEST_PENDING_UPLOAD_TIMESTAMP) {
                search.refuse(Errors.UNSUPPORTED_VERSION, null);
            }
            return false;
        }
        return true;
    }

    private void ask(List<Search> open) {
        if (open.isEmpty()) {
            searches.forEach(search -> search.answer.setErrorCode(search.error().code()));
            call.respond(response);
            return;
        }
        Map<Question, List<Search>> byQuestion = new LinkedHashMap<>();
        open.forEach(search -> byQuestion
                .computeIfAbsent(search.question(), key -> new ArrayList<>())
                .add(search));
        List<Search> next = new ArrayList<>();
        Steps.all(
                byQuestion.entrySet(),
                (each, done) -> ask(each.getKey(), each.getValue(), next, done),
                () -> ask(next));
    }

    private void ask(Question question, List<Search> some, List<Search> next, Runnable done) {
        leads.cluster()
                .broker(question.log.broker())
                .call(
                        new FindOffsets(question.log.id(), Leads.laneIds(some), question.timestamp),
                        result -> {
                            for (Refusal refusal : result.refusals()) {
                                some.subList(refusal.index(), refusal.index() + refusal.count())
                                        .forEach(search -> onRefused(search, refusal.failure(), next));
                            }
                            for (int i = 0; i < some.size(); i++) {
                                if (result.offsets()[i] >= 0) {
                                    onFound(some.get(i), result, i, next);
                                }
                            }
                            done.run();
                        },
                        failure -> {
                            some.forEach(search -> leads.refuse(search, failure));
                            done.run();
                        });
    }

    private void onRefused(Search search, Failure failure, List<Search> next) {
        if (failure.is(ErrorCode.LANE_MOVED) && !search.question().log.equals(search.log())) {
            search.span++;
            next.add(search);
        } else {
            leads.refuse(search, failure);
        }
    }

    private void onFound(Search search, FindOffsets.Result result, int item, List<Search> next) {
        boolean timed = search.timestamp >= 0 || search.timestamp == FindOffsets.HIGHEST;
        long timestamp = timed ? result.timestamps()[item] : -1;
        if (timed && timestamp < 0) {
            return;
        }
        if (search.timestamp == FindOffsets.HIGHEST) {
            search.timestamp = timestamp;
            next.add(search);
            return;
        }
        if (search.answer.offset() >= 0) {
            // A record has been found by time, and this is where readers of committed ones stop.
            if (search.answer.offset() >= result.offsets()[item]) {
                search.answer.setOffset(-1).setTimestamp(-1).setLeaderEpoch(Partition.ANY_EPOCH);
            }
            return;
        }
        search.answer.setOffset(result.offsets()[item]).setTimestamp(timestamp);
        if (timed && committed) {
            search.timestamp = FindOffsets.STABLE;
            next.add(search);
        }
        if (call.version() >= 4) {
            search.answer.setLeaderEpoch(search.route().leaderEpoch(search.index()));
        }
    }
}
