package io.braid.internal.broker.chore;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;

/** A segment that is being written beside the chain. One that fails is simply left: the next draft drops it. */
public final class Draft {
    private final Tenure tenure;
    private final VirtualSegment segment;
    private int length;

    private Draft(Tenure tenure, VirtualSegment segment) {
        this.tenure = tenure;
        this.segment = segment;
    }

    public static void open(Tenure tenure, Reply<Draft> reply) {
        tenure.coordinator()
                .call(
                        new NewDraft(tenure.logId(), tenure.epoch()),
                        allocated -> {
                            tenure.core().peers().learn(allocated.nodes());
                            Draft draft = new Draft(tenure, allocated.draft());
                            ByteBuf start = tenure.core().loop().allocator().buffer(SegmentStart.BYTES);
                            new SegmentStart(draft.segment.segmentId(), 0, 0).write(start, new EntryChecksum());
                            draft.append(start, false, Reply.of(done -> reply.ok(draft), reply::fail));
                        },
                        reply::fail);
    }

    /** With the length written so far. */
    public VirtualSegment segment() {
        return segment.sealedAt(length);
    }

    /** Takes over {@code entries}, which are not none. With {@code last}, every replica syncs all before the reply. */
    public void append(ByteBuf entries, boolean last, Reply<Done> reply) {
        int bytes = entries.readableBytes();
        Replicate request = new Replicate(tenure.logId(), tenure.epoch(), segment.segmentId(), length, last, true);
        length = Math.addExact(length, bytes);
        int[] unconfirmed = {segment.replicas().length};
        Reply<Done> each = Reply.of(
                done -> {
                    if (--unconfirmed[0] == 0) {
                        Pace.after(tenure, bytes, () -> reply.ok(Done.DONE));
                    }
                },
                failure -> {
                    if (unconfirmed[0] > 0) {
                        unconfirmed[0] = -1;
                        reply.fail(failure);
                    }
                });
        // The readers' connections keep this from delaying the log's own writes.
        for (int nodeId : segment.replicas()) {
            tenure.backupReader(nodeId).call(request, entries.retainedDuplicate(), each);
        }
        entries.release();
    }
}
