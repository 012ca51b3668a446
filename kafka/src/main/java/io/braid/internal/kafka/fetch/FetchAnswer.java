package io.braid.internal.kafka.fetch;

import io.braid.internal.broker.core.WatchedPayload;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Batches;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** What a Fetch request has gathered. It is cut to the client's limits only at the end, when its order is known. */
final class FetchAnswer {
    private final int sessionId;
    private final Taps taps;
    private final Set<Place> included = new LinkedHashSet<>();
    private final List<ByteBuf> sources = new ArrayList<>();
    private int bytes;
    private boolean errors;

    FetchAnswer(int sessionId, Taps taps) {
        this.sessionId = sessionId;
        this.taps = taps;
    }

    int bytes() {
        return bytes;
    }

    boolean hasErrors() {
        return errors;
    }

    boolean isOwed() {
        return included.stream().anyMatch(place -> place.isOwed(taps.isUncommitted()));
    }

    void include(Place place) {
        included.add(place);
    }

    void exclude(Place place) {
        included.remove(place);
    }

    /** The place has its error and no cursor. If it has batches too, the error waits for the next fetch. */
    void fail(Place place) {
        errors = true;
        included.add(place);
        taps.unplace(place);
    }

    /** Takes over {@code chunks}. */
    void take(ByteBuf chunks, Tap tap) {
        sources.add(chunks);
        Place place = null;
        for (int chunk = chunks.readerIndex(); chunk < chunks.writerIndex(); chunk += Entry.length(chunks, chunk)) {
            long laneId = Chunk.laneId(chunks, chunk);
            if (place == null || place.laneId() != laneId) {
                place = tap.place(laneId);
            }
            if (place != null) {
                int batch = Chunk.batch(chunks, chunk);
                add(place, chunks, batch, chunk + Entry.length(chunks, chunk) - batch);
                place.cursor = Chunk.nextOffset(chunks, chunk);
            }
        }
    }

    /**
     * Moves the client past offsets that it is not to see, by a transaction marker at the last of them. Every client
     * passes over those, and learns of no other gap at a partition's end.
     */
    void skip(Place place, long nextOffset) {
        if (nextOffset > place.cursor) {
            ByteBuf marker = Unpooled.wrappedBuffer(MemoryRecords.withEndTransactionMarker(
                            nextOffset - 1,
                            0,
                            RecordBatch.NO_PARTITION_LEADER_EPOCH,
                            Long.MAX_VALUE,
                            (short) 0,
                            new EndTransactionMarker(ControlRecordType.COMMIT, 0))
                    .buffer());
            add(place, marker, 0, marker.readableBytes());
            place.cursor = nextOffset;
        }
    }

    void send(Call call, int maxBytes) {
        List<Place> places = new ArrayList<>(included);
        places.sort(Comparator.comparingLong(place -> place.rank));
        FetchResponseData response = new FetchResponseData().setSessionId(sessionId);
        FetchResponseData.FetchableTopicResponse topic = null;
        Topic last = null;
        int sentBytes = 0;
        for (Place place : places) {
            if (topic == null || !place.topic().equals(last)) {
                last = place.topic();
                topic = new FetchResponseData.FetchableTopicResponse()
                        .setTopic(last.name())
                        .setTopicId(last.id());
                response.responses().add(topic);
            }
            FetchResponseData.PartitionData partition = partitionOf(place, maxBytes - sentBytes, sentBytes == 0);
            sentBytes += partition.records().sizeInBytes();
            topic.partitions().add(partition);
        }
        // The brokers count their chunks towards the memory for responses until the socket has sent these.
        List<ByteBuf> held = List.copyOf(sources);
        sources.clear();
        included.clear();
        call.respond(response, body -> new WatchedPayload(List.of(body), () -> held.forEach(ByteBuf::release)));
    }

    private void add(Place place, ByteBuf buffer, int index, int length) {
        if (place.batches == null) {
            included.add(place);
        }
        place.batches().add(buffer, index, length);
        bytes += length;
    }

    private FetchResponseData.PartitionData partitionOf(Place place, int roomBytes, boolean first) {
        FetchResponseData.PartitionData partition =
                new FetchResponseData.PartitionData().setPartitionIndex(place.index());
        Batches batches = place.batches;
        place.batches = null;
        if (batches == null && !place.isSound()) {
            return partition
                    .setErrorCode(place.error().code())
                    .setHighWatermark(-1)
                    .setRecords(MemoryRecords.EMPTY);
        }
        if (batches != null) {
            if (batches.limit(Math.min(place.maxBytes, roomBytes), first)) {
                taps.doubt(place);
            } else {
                taps.unplace(place);
            }
            place.rank = batches.sizeInBytes() > 0 ? taps.nextRank() : place.rank;
        }
        return partition
                .setHighWatermark(place.endOffset)
                .setLastStableOffset(place.stableOffset)
                .setLogStartOffset(place.startOffset)
                .setAbortedTransactions(taps.isUncommitted() ? null : List.of())
                .setRecords(batches == null ? MemoryRecords.EMPTY : batches);
    }
}
