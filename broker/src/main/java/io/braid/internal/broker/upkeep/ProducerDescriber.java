package io.braid.internal.broker.upkeep;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.OpenTransaction;
import io.braid.internal.protocol.message.FindTransaction;
import io.braid.internal.protocol.message.ListProducers;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Answers what the lanes of a log know of their producers. */
public final class ProducerDescriber {
    private final Lanes lanes;

    public ProducerDescriber(Lanes lanes) {
        this.lanes = lanes;
    }

    public void find(FindTransaction request, Reply<TransactionId> reply) {
        long[] numbers = LongStream.of(request.laneIds())
                .map(laneId -> numberIn(lanes.get(laneId), request))
                .distinct()
                .toArray();
        reply.ok(new TransactionId(request.producerId(), numbers.length == 1 ? numbers[0] : 0));
    }

    public void list(ListProducers request, Reply<ListProducers.Result> reply) {
        Lane lane = lanes.get(request.laneId());
        if (lane == null || lane.hasMoved()) {
            reply.fail(lane == null ? Lanes.UNKNOWN_LANE : Lanes.MOVED);
            return;
        }
        reply.ok(new ListProducers.Result(lanes.producersOf(lane).stream()
                .map(row -> new ListProducers.Listed(row, lanes.transactions().openOffset(lane, row.producerId())))
                .toList()));
    }

    private long numberIn(@Nullable Lane lane, FindTransaction request) {
        OpenTransaction open =
                lane == null ? null : lanes.transactions().amid(lane, request.producerId(), request.epoch());
        return open == null ? 0 : open.id().number();
    }
}
