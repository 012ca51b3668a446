package io.braid.internal.broker.chore;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.function.ObjIntConsumer;

/** Shows every {@link Rows row} of a segment to a visitor, a page at a time. */
public final class RowReader {
    private final Tenure tenure;
    private final ObjIntConsumer<ByteBuf> visitor;
    private final Reply<Done> reply;
    private VirtualSegment segment;

    private RowReader(Tenure tenure, VirtualSegment segment, ObjIntConsumer<ByteBuf> visitor, Reply<Done> reply) {
        this.tenure = tenure;
        this.segment = segment;
        this.visitor = visitor;
        this.reply = reply;
    }

    public static void read(Tenure tenure, VirtualSegment segment, ObjIntConsumer<ByteBuf> visitor, Reply<Done> reply) {
        new RowReader(tenure, segment, visitor, reply).readFrom(0);
    }

    private void readFrom(int from) {
        ReplicaReader.follow(
                tenure,
                segment,
                replicas -> segment = segment.movedTo(replicas),
                new ListRows(tenure.logId(), segment.segmentId(), segment.length(), from),
                Reply.withPayload((page, rows) -> onPage(from, page.more(), rows), reply::fail));
    }

    private void onPage(int from, boolean more, ByteBuf rows) {
        int bytes = rows.readableBytes();
        for (int row = rows.readerIndex(); row < rows.writerIndex(); row += Rows.BYTES) {
            visitor.accept(rows, row);
        }
        rows.release();
        Pace.after(tenure, bytes, () -> {
            if (more) {
                readFrom(from + bytes / Rows.BYTES);
            } else {
                reply.ok(Done.DONE);
            }
        });
    }
}
