package io.braid.internal.backup;

import io.braid.internal.protocol.message.ListRows;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;

/**
 * Finds the chunks and pointers in a replica's {@code file}. Any reader may ask. Both methods throw
 * {@link io.braid.internal.protocol.wire.MalformedException} when a page that they need is damaged.
 */
interface ReplicaIndex {
    /** Tells {@code selection} of its lane's entries, in order, until it wants no more. */
    void select(LaneSelection selection, DiskFile file, ByteBufAllocator allocator) throws IOException;

    /** Appends the page of rows to {@code out}, and returns whether more follow. */
    boolean list(ListRows request, DiskFile file, ByteBuf out) throws IOException;
}
