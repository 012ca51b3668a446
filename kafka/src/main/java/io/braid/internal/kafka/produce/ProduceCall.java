package io.braid.internal.kafka.produce;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.transaction.Producers;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.FindTransaction;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ProduceRequest;
import org.jspecify.annotations.Nullable;

/** One Produce request: puts each batch in an envelope, and hands them all to the broker as one native request. */
public final class ProduceCall {
    private static final short FIRST_WITH_IMPLICIT_ADDS = 12;

    private final Leads leads;
    private final Cluster cluster;
    private final Call call;
    private final ProduceRequestData request;
    private final List<Write> writes = new ArrayList<>();
    private final ProduceResponseData response = new ProduceResponseData();

    private ProduceCall(Leads leads, Call call, ProduceRequestData request) {
        this.leads = leads;
        this.cluster = leads.cluster();
        this.call = call;
        this.request = request;
    }

    public static void start(Leads leads, Call call, ProduceRequest request) {
        new ProduceCall(leads, call, request.data()).start();
    }

    private void start() {
        Predicate<String> allowed = call.allowed(Grant.Action.WRITE, Grant.Kind.STREAM);
        for (ProduceRequestData.TopicProduceData data : request.topicData()) {
            Topic topic = Topic.of(data.name(), data.topicId());
            ProduceResponseData.TopicProduceResponse answers = new ProduceResponseData.TopicProduceResponse()
                    .setName(data.name())
                    .setTopicId(data.topicId());
            response.responses().add(answers);
            for (ProduceRequestData.PartitionProduceData partition : data.partitionData()) {
                Write write = new Write(topic, partition, allowed);
                answers.partitionResponses().add(write.answer());
                writes.add(write);
            }
        }
        if (Math.abs(request.acks()) > 1) {
            refuseAll(Errors.INVALID_REQUIRED_ACKS, null);
        } else if (!call.isAdmitted()) {
            refuseAll(Errors.REQUEST_TIMED_OUT, "The node has more writes waiting than it has memory for.");
        } else if (writes.size() > Limits.MAX_CHUNKS_PER_REQUEST) {
            refuseAll(Errors.POLICY_VIOLATION, "A request may have " + Limits.MAX_CHUNKS_PER_REQUEST + " partitions.");
        } else {
            leads.locate(writes, this::onLocated);
        }
    }

    private void refuseAll(Errors error, @Nullable String message) {
        writes.forEach(write -> write.refuse(error, message));
        answer();
    }

    private void onLocated() {
        List<Write> transactional = new ArrayList<>(0);
        for (Write write : writes) {
            write.check(call.version());
            if (write.isSound() && write.isTransactional()) {
                transactional.add(write);
            }
        }
        if (transactional.isEmpty()) {
            append(Chunk.NO_TRANSACTION);
        } else if (request.transactionalId() == null || !Producers.mayUse(call, request.transactionalId())) {
            refuseAll(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED, null);
        } else if (!transactional.stream().allMatch(transactional.get(0)::hasProducerOf)) {
            refuseAll(Errors.INVALID_RECORD, "A request's transactional batches must have one producer id and epoch.");
        } else {
            findTransaction(transactional);
        }
    }

    /** Only a transaction's first write to a partition has to ask the coordinator. */
    private void findTransaction(List<Write> transactional) {
        KafkaProducerId producer = transactional.get(0).producer(request.transactionalId());
        Set<Long> numbers = new HashSet<>();
        Steps.all(
                Leads.byLog(transactional).entrySet(),
                (log, done) -> cluster.local()
                        .call(
                                new FindTransaction(
                                        log.getKey(),
                                        Leads.laneIds(log.getValue()),
                                        producer.producerId(),
                                        producer.epoch()),
                                found -> {
                                    numbers.add(found.number());
                                    done.run();
                                },
                                failure -> {
                                    numbers.add(Chunk.NO_TRANSACTION);
                                    done.run();
                                }),
                () -> {
                    if (numbers.size() == 1 && !numbers.contains(Chunk.NO_TRANSACTION)) {
                        append(numbers.iterator().next());
                    } else {
                        joinTransaction(producer, transactional);
                    }
                });
    }

    private void joinTransaction(KafkaProducerId producer, List<Write> transactional) {
        cluster.ask(
                new JoinKafkaTransaction(
                        producer, call.version() >= FIRST_WITH_IMPLICIT_ADDS, Leads.laneIds(transactional)),
                transaction -> append(transaction.number()),
                failure -> {
                    transactional.forEach(write -> write.refuse(Leads.errorOf(failure), failure.message()));
                    append(Chunk.NO_TRANSACTION);
                });
    }

    private void append(long transaction) {
        Map<Integer, List<Write>> byLog = Leads.byLog(writes);
        if (byLog.isEmpty()) {
            answer();
            return;
        }
        List<Write> sent = new ArrayList<>(writes.size());
        byLog.values().forEach(sent::addAll);
        int bytes = sent.stream().mapToInt(Write::chunkBytes).sum();
        ByteBuf chunks = cluster.loop().allocator().ioBuffer(bytes, bytes);
        EntryChecksum checksum = new EntryChecksum();
        List<Produce.Section> sections = new ArrayList<>(byLog.size());
        byLog.forEach((logId, some) -> {
            int start = chunks.writerIndex();
            some.forEach(write -> write.moveTo(chunks, transaction, checksum));
            sections.add(new Produce.Section(logId, some.size(), chunks.writerIndex() - start));
            call.connection().count(logId, chunks.writerIndex() - start);
        });
        cluster.local().call(new Produce(sections), chunks, Reply.of(result -> onResult(sent, result), failure -> {
            sent.forEach(write -> leads.refuse(write, failure));
            answer();
        }));
        call.letNextStart();
    }

    private void onResult(List<Write> sent, Produce.Result result) {
        for (int i = 0; i < sent.size(); i++) {
            sent.get(i).answer().setBaseOffset(result.offsets()[i]);
        }
        result.stamps().forEach(stamp -> sent.get(stamp.index()).answer().setLogAppendTimeMs(stamp.timestamp()));
        leads.refuse(sent, result.refusals());
        for (Refusal refusal : result.refusals()) {
            if (refusal.failure().is(ErrorCode.UNAVAILABLE)) {
                sent.subList(refusal.index(), refusal.index() + refusal.count())
                        .forEach(write -> write.refuse(Errors.NOT_ENOUGH_REPLICAS_AFTER_APPEND, write.message()));
            }
        }
        answer();
    }

    private void answer() {
        Write refused = null;
        for (Write write : writes) {
            if (!write.isSound()) {
                refused = write;
                write.answer()
                        .setErrorCode(write.error().code())
                        .setErrorMessage(write.message())
                        .setBaseOffset(-1);
            }
        }
        if (request.acks() != 0) {
            call.respond(response);
        } else if (refused == null) {
            call.respondNothing();
        } else {
            call.hangUp("A batch that it wants no answer to was refused with " + refused.error() + ".");
        }
    }
}
