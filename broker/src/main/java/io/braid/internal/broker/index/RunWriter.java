package io.braid.internal.broker.index;

import io.braid.internal.broker.chore.Draft;
import io.braid.internal.broker.chore.RowReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Merges the rows of some sources into a draft, in order of lane, and syncs it. It changes nothing else. */
final class RunWriter {
    static final Failure TOO_MANY_LANES =
            ErrorCode.LIMIT_EXCEEDED.because("The log has too many lanes for another level of index runs.");

    /** Three links fit whatever lanes they have. That is 24 MiB of heap, and less than a replica may hold. */
    private static final int MAX_POINTERS = 3 << 18;

    private static final int MIN_SOURCES = 3;

    /** About a millisecond of the core. */
    private static final int POINTERS_PER_WRITE = 4096;

    /** Stands in where nothing is kept, since a draft ends with a write. It matches no search. */
    private static final Pointer NOWHERE = new Pointer(0, Long.MAX_VALUE, 0, 0, 0);

    private final Tenure tenure;
    private final Lanes lanes;
    private final List<Source> sources;
    private final Consumer<Source> onUnusable;
    private final Reply<IndexRun> reply;
    private final EntryChecksum checksum = new EntryChecksum();
    private final PriorityQueue<Pointers> unwritten = new PriorityQueue<>(
            Comparator.comparingLong(Pointers::nextLaneId).thenComparingLong(each -> each.source.lastPlace()));
    private int listed;
    private int pointerCount;

    /** The run takes as many of {@code sources} as fit, from the first on. */
    RunWriter(Tenure tenure, Lanes lanes, List<Source> sources, Consumer<Source> onUnusable, Reply<IndexRun> reply) {
        this.tenure = tenure;
        this.lanes = lanes;
        this.sources = sources;
        this.onUnusable = onUnusable;
        this.reply = reply;
    }

    void start() {
        Pointers pointers = new Pointers(sources.get(listed), lanes);
        RowReader.read(
                tenure, pointers.source.segment(), pointers::visit, Reply.of(done -> onListed(pointers), this::giveUp));
    }

    private void onListed(Pointers pointers) {
        boolean fits = pointerCount + pointers.size() <= MAX_POINTERS;
        if (fits) {
            listed++;
            pointerCount += pointers.size();
            if (pointers.size() > 0) {
                unwritten.add(pointers);
            }
        }
        // The next source is likely to be as large as this one.
        boolean nextFits = listed < MIN_SOURCES || pointerCount + pointers.size() <= MAX_POINTERS;
        if (fits && nextFits && listed < sources.size()) {
            start();
        } else if (listed < MIN_SOURCES) {
            reply.fail(TOO_MANY_LANES);
        } else {
            Draft.open(tenure, Reply.of(this::write, reply::fail));
        }
    }

    private void giveUp(Failure failure) {
        onUnusable.accept(sources.get(listed));
        reply.fail(failure);
    }

    private void write(Draft draft) {
        int count = Math.min(pointerCount, POINTERS_PER_WRITE);
        pointerCount -= count;
        ByteBuf out = tenure.core().loop().allocator().directBuffer(Math.max(1, count) * Pointer.BYTES);
        if (count == 0) {
            NOWHERE.write(out, checksum);
        }
        for (int i = 0; i < count; i++) {
            Pointers next = unwritten.remove();
            next.take().write(out, checksum);
            if (next.size() > 0) {
                unwritten.add(next);
            }
        }
        draft.append(out, pointerCount == 0, Reply.of(done -> onWritten(draft), reply::fail));
    }

    private void onWritten(Draft draft) {
        if (pointerCount > 0) {
            write(draft);
            return;
        }
        Source first = sources.get(0);
        long lastPlace = sources.get(listed - 1).lastPlace();
        reply.ok(new IndexRun(draft.segment(), first.level() + 1, first.firstPlace(), lastPlace));
    }
}
