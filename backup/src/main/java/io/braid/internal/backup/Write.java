package io.braid.internal.backup;

import io.braid.internal.protocol.message.Replicate;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * A {@link Replicate} that a core has verified. Only the writer uses it from then on.
 *
 * @param parts views of the payload that no other thread has
 */
record Write(Replicate request, ByteBuf payload, ByteBuffer[] parts, Entries entries) {
    ReplicaId replicaId() {
        return new ReplicaId(request.logId(), request.segmentId());
    }

    int end() {
        return request.position() + entries.bytes();
    }

    Space.Use use() {
        return entries.hasChunks() && !request.settling() ? Space.Use.CHUNKS : Space.Use.UPKEEP;
    }

    /** The bytes that belong at {@code position} and after it, which include the file's header when that is 0. */
    ByteBuffer[] from(int position) {
        if (position == 0) {
            ByteBuffer[] withHeader = new ByteBuffer[parts.length + 1];
            withHeader[0] = FileHeader.REPLICA.encode().nioBuffer();
            System.arraycopy(parts, 0, withHeader, 1, parts.length);
            return withHeader;
        }
        int skippedBytes = position - request.position();
        return skippedBytes == 0
                ? parts
                : payload.nioBuffers(payload.readerIndex() + skippedBytes, entries.bytes() - skippedBytes);
    }
}
