package io.braid.internal.broker.index;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.entry.Rows;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A queue of the pointers at one source: the last row of each lane, if that is kept. Each takes 32 bytes of heap. */
final class Pointers {
    private static final int FIELDS = 4;
    private static final int PER_PAGE = 1024;

    final Source source;
    private final Lanes lanes;
    private final ArrayDeque<long[]> pages = new ArrayDeque<>();
    private @Nullable Lane lane;
    private long lastLaneId = -1;
    private int added;
    private int taken;

    Pointers(Source source, Lanes lanes) {
        this.source = source;
        this.lanes = lanes;
    }

    /** Takes the source's rows, in their order. */
    void visit(ByteBuf rows, int row) {
        long laneId = Rows.laneId(rows, row);
        if (lane == null || lane.id() != laneId) {
            lane = lanes.get(laneId);
        }
        if (lane == null || !lane.keeps(Rows.nextOffset(rows, row))) {
            return;
        }
        if (laneId != lastLaneId) {
            lastLaneId = laneId;
            if (added++ % PER_PAGE == 0) {
                pages.add(new long[FIELDS * PER_PAGE]);
            }
        }
        long[] page = pages.getLast();
        int at = (added - 1) % PER_PAGE * FIELDS;
        page[at] = laneId;
        page[at + 1] = Rows.group(rows, row);
        page[at + 2] = Rows.highestTimestamp(rows, row);
        page[at + 3] = Rows.nextOffset(rows, row);
    }

    int size() {
        return added - taken;
    }

    long nextLaneId() {
        return pages.element()[taken % PER_PAGE * FIELDS];
    }

    Pointer take() {
        int at = taken++ % PER_PAGE * FIELDS;
        long[] page = taken % PER_PAGE == 0 ? pages.remove() : pages.element();
        return new Pointer((int) page[at + 1], page[at], source.lastPlace(), page[at + 2], page[at + 3]);
    }
}
