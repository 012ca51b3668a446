package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/**
 * What a connection carries. Each side first sends the preamble, {@code "BRAID\0"} and an int16 version, then frames:
 *
 * <pre>
 *  0  int32   length of the rest
 *  4  int32   call id: a reply repeats its request's. 0 is for the hello, the login, and a reason to hang up.
 *  8  int16   kind: a request's message type; in a reply, 0 for a response and 1 for a failure
 * 10  record  the message
 *     bytes   the payload
 * </pre>
 */
public final class Frames {
    public static final int VERSION = 1;

    static final long MAGIC = 0x4252_4149_4400L;
    static final int PREAMBLE_BYTES = 8;
    static final int MIN_BYTES = 10;
    static final int CONNECTION_CALL = 0;
    static final int RESPONSE = 0;
    static final int FAILURE = 1;

    private Frames() {}

    public static boolean startsWithPreamble(ByteBuf bytes) {
        return bytes.readableBytes() >= PREAMBLE_BYTES && bytes.getLong(bytes.readerIndex()) >>> 16 == MAGIC;
    }

    static void writePreamble(Socket socket, ByteBufAllocator allocator) {
        socket.write(allocator.ioBuffer(PREAMBLE_BYTES).writeLong(MAGIC << 16 | VERSION));
    }

    /** Takes over {@code payload}. Returns false, having sent nothing, when the frame would be over the limit. */
    static boolean write(
            Socket socket, ByteBufAllocator allocator, int callId, int kind, Object message, ByteBuf payload) {
        ByteBuf head = allocator.ioBuffer();
        head.writeInt(0).writeInt(callId).writeShort(kind);
        Wire.write(head, message);
        long length = (long) head.readableBytes() - Integer.BYTES + payload.readableBytes();
        if (length > Limits.MAX_FRAME_BYTES) {
            head.release();
            payload.release();
            return false;
        }
        socket.write(head.setInt(0, (int) length));
        if (payload.isReadable()) {
            socket.write(payload);
        } else {
            payload.release();
        }
        return true;
    }

    static Failure tooLarge(Object message) {
        return ErrorCode.LIMIT_EXCEEDED.because("The " + message.getClass().getSimpleName() + " message is over the "
                + Units.formatBytes(Limits.MAX_FRAME_BYTES) + " that a frame may have.");
    }
}
