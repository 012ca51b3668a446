package io.braid.internal.broker.clean;

import io.braid.internal.broker.chore.RowReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the rows of a link. It lets chunks expire in the lanes that start there, and tallies what is kept.
 * Chunks expire nowhere else, so each lane loses them strictly from its start, and is charged for each once.
 */
final class Survey {
    private final Lanes lanes;
    private final VirtualSegment link;
    private final long placeBefore;
    private final boolean last;
    private final long nowMillis;
    private final Set<Lane> changed = new LinkedHashSet<>();
    private final Set<Lane> startingHere = new LinkedHashSet<>();
    private final Set<Lane> staying = new HashSet<>();
    private @Nullable Lane lane;
    private boolean expiring;
    private int keptBytes;
    private long oldestDeadMillis = Tallies.NEVER;

    Survey(Lanes lanes, Chain chain, int index, long nowMillis) {
        this.lanes = lanes;
        this.link = chain.get(index);
        this.placeBefore = index == 0 ? 0 : chain.get(index - 1).place();
        this.last = index == chain.size() - 1;
        this.nowMillis = nowMillis;
    }

    /** {@code due} are lanes that may start in the link. Those that turn out not to are moved past it. */
    void run(Tenure tenure, List<Lane> due, Tallies tallies, Checkpointer checkpointer, Reply<Done> reply) {
        due.stream().filter(this::startsHere).forEach(startingHere::add);
        Consumer<Done> onRead = done -> {
            checkpointer.record(changed);
            // The last link may have grown meanwhile.
            if (!last) {
                startingHere.stream()
                        .filter(each -> !staying.contains(each))
                        .forEach(each -> each.passPlace(link.place()));
            }
            tallies.put(link, keptBytes, oldestDeadMillis, nowMillis);
            reply.ok(done);
        };
        RowReader.read(tenure, link, this::visit, Reply.of(onRead, failure -> {
            checkpointer.record(changed);
            reply.fail(failure);
        }));
    }

    private boolean startsHere(Lane candidate) {
        return candidate.firstSegmentId() > placeBefore && candidate.firstSegmentId() <= link.place();
    }

    private void visit(ByteBuf rows, int row) {
        if (lane == null || lane.id() != Rows.laneId(rows, row)) {
            lane = lanes.get(Rows.laneId(rows, row));
            expiring = lane != null && startsHere(lane) && (lane.isDue(nowMillis) || startingHere.contains(lane));
            if (lane != null && expiring) {
                startingHere.add(lane);
            }
        }
        long nextOffset = Rows.nextOffset(rows, row);
        long millis = Rows.brokerTimeMillis(rows, row);
        if (lane != null && expiring && lane.keeps(nextOffset)) {
            expiring = lane.expire(nextOffset, Rows.length(rows, row), millis, nowMillis);
            (expiring ? changed : staying).add(lane);
        }
        if (lane != null && lane.keeps(nextOffset)) {
            keptBytes += Rows.length(rows, row);
        } else {
            oldestDeadMillis = Math.min(oldestDeadMillis, millis);
        }
    }
}
