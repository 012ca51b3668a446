package io.braid.internal.broker.clean;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.chore.Draft;
import io.braid.internal.broker.chore.RowReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Copies the kept chunks of neighbouring links to a draft, in order of lane, and syncs it. It changes nothing else. */
final class Rewrite {
    private static final int BATCH_BYTES = 1 << 20;

    private final Tenure tenure;
    private final Lanes lanes;
    private final Chain chain;
    private final Iterator<VirtualSegment> unlisted;
    private final Reply<Optional<VirtualSegment>> reply;
    private final PriorityQueue<KeptRows> sources = new PriorityQueue<>(
            Comparator.comparingLong(KeptRows::nextLaneId).thenComparingLong(rows -> rows.link.place()));

    /** The reply is empty when nothing is kept. */
    Rewrite(
            Tenure tenure,
            Lanes lanes,
            Chain chain,
            List<VirtualSegment> links,
            Reply<Optional<VirtualSegment>> reply) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.chain = chain;
        this.unlisted = links.iterator();
        this.reply = reply;
    }

    void start() {
        if (unlisted.hasNext()) {
            list(new KeptRows(unlisted.next()));
        } else if (sources.isEmpty()) {
            reply.ok(Optional.empty());
        } else {
            Draft.open(tenure, Reply.of(this::copyBatch, reply::fail));
        }
    }

    private void list(KeptRows kept) {
        ObjIntConsumer<ByteBuf> visitor = (rows, row) -> {
            Lane lane = lanes.get(Rows.laneId(rows, row));
            if (lane != null && lane.keeps(Rows.nextOffset(rows, row))) {
                kept.add(rows, row);
            }
        };
        Consumer<Done> onListed = done -> {
            if (kept.hasNext()) {
                sources.add(kept);
            }
            start();
        };
        RowReader.read(tenure, kept.link, visitor, Reply.of(onListed, reply::fail));
    }

    private void copyBatch(Draft draft) {
        if (sources.isEmpty()) {
            reply.ok(Optional.of(draft.segment()));
            return;
        }
        List<KeptRows> order = new ArrayList<>();
        int bytes = 0;
        while (!sources.isEmpty() && (bytes == 0 || bytes + sources.element().nextLength() <= BATCH_BYTES)) {
            KeptRows source = sources.remove();
            order.add(source);
            bytes += source.nextLength();
            source.take();
            if (source.hasNext()) {
                sources.add(source);
            }
        }
        read(new LinkedHashSet<>(order).iterator(), new HashMap<>(), chunks -> write(draft, order, chunks));
    }

    /**
     * All but the last read go to the heap, so that nothing is left to release when the tenure ends between two. A
     * large chunk is a batch of its own, and so stays off the heap.
     */
    private void read(Iterator<KeptRows> unread, Map<KeptRows, ByteBuf> chunks, Consumer<Map<KeptRows, ByteBuf>> then) {
        if (!unread.hasNext()) {
            then.accept(chunks);
            return;
        }
        KeptRows source = unread.next();
        BiConsumer<Done, ByteBuf> onRead = (done, payload) -> {
            chunks.put(source, unread.hasNext() ? Unpooled.wrappedBuffer(ByteBufUtil.getBytes(payload)) : payload);
            read(unread, chunks, then);
            payload.release();
        };
        chain.read(tenure, source.link, source.readTaken(tenure.logId()), Reply.withPayload(onRead, reply::fail));
    }

    private void write(Draft draft, List<KeptRows> order, Map<KeptRows, ByteBuf> chunks) {
        int bytes = chunks.values().stream().mapToInt(ByteBuf::readableBytes).sum();
        ByteBuf out = tenure.core().loop().allocator().directBuffer(bytes, bytes);
        for (KeptRows source : order) {
            if (!source.copy(requireNonNull(chunks.get(source)), out)) {
                out.release();
                reply.fail(ErrorCode.DAMAGED.because(
                        "The index of virtual segment " + source.link.segmentId() + " does not match its chunks."));
                return;
            }
        }
        draft.append(out, sources.isEmpty(), Reply.of(done -> copyBatch(draft), reply::fail));
    }
}
