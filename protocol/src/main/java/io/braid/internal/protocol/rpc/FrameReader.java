package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/** Cuts a connection's bytes into frames. A frame that arrived in one piece is passed on without a copy. */
final class FrameReader {
    /** Beyond this, memory for a frame follows the bytes that have arrived, whoever sends it. */
    private static final int TRUSTED_BYTES = 2 << 20;

    private static final int LEAST_ROOM_BYTES = 8 << 10;

    /** Receives what the reader finds. */
    interface Handler {
        /** The connection's first eight bytes. */
        void onPreamble(long preamble);

        /** A frame without its length. It lives only during the call, unless retained. */
        void onFrame(ByteBuf frame);

        /** Only the start of a frame has come. Returns whether memory may be set aside for the rest. */
        default boolean onPartialFrame(int length) {
            return true;
        }

        default int maxFrameBytes() {
            return Limits.MAX_FRAME_BYTES;
        }
    }

    private final ByteBufAllocator allocator;
    private final Handler handler;
    private boolean greeted;
    private boolean closed;
    private long prefix;
    private int prefixBytes;
    private @Nullable ByteBuf partial;
    private @Nullable ByteBuf room;

    /** {@code greeted} says that no preamble is to come. */
    FrameReader(ByteBufAllocator allocator, Handler handler, boolean greeted) {
        this.greeted = greeted;
        this.allocator = allocator;
        this.handler = handler;
    }

    /** Takes over {@code bytes}. Throws {@link MalformedException} at an impossible length. */
    void read(ByteBuf bytes) {
        try {
            while (!closed && bytes.isReadable()) {
                if (partial != null) {
                    fill(partial, bytes);
                } else {
                    readPrefix(bytes);
                }
            }
        } finally {
            bytes.release();
        }
    }

    /** The rest of a large frame that has begun, for the socket to fill. Null when a copy is cheaper than a read. */
    @Nullable
    ByteBuf room() {
        room = partial == null || partial.writableBytes() < LEAST_ROOM_BYTES
                ? null
                : partial.slice(partial.writerIndex(), partial.writableBytes())
                        .retain()
                        .clear();
        return room;
    }

    /** Whether some of a frame has arrived, but not all. */
    boolean isMidFrame() {
        return partial != null || prefixBytes > 0;
    }

    /** What has come of the frame that has begun. */
    int arrivedBytes() {
        return partial == null ? 0 : partial.writerIndex();
    }

    /** The memory that it has for that. */
    int heldBytes() {
        return partial == null ? 0 : partial.capacity();
    }

    /** A copy of the frame that has begun, from which another reader can go on. */
    ByteBuf unfinished() {
        ByteBuf bytes = allocator.ioBuffer(Integer.BYTES + arrivedBytes());
        if (partial != null) {
            return bytes.writeInt(partial.maxCapacity()).writeBytes(partial, 0, partial.writerIndex());
        }
        for (int left = prefixBytes - 1; left >= 0; left--) {
            bytes.writeByte((int) (prefix >>> (Byte.SIZE * left)));
        }
        return bytes;
    }

    void close() {
        closed = true;
        if (partial != null) {
            partial.release();
            partial = null;
        }
    }

    private void readPrefix(ByteBuf bytes) {
        prefix = prefix << 8 | bytes.readUnsignedByte();
        if (++prefixBytes < (greeted ? Integer.BYTES : Frames.PREAMBLE_BYTES)) {
            return;
        }
        long value = prefix;
        prefix = 0;
        prefixBytes = 0;
        if (greeted) {
            startFrame(value, bytes);
        } else {
            greeted = true;
            handler.onPreamble(value);
        }
    }

    private void startFrame(long length, ByteBuf bytes) {
        if (length < Frames.MIN_BYTES || length > handler.maxFrameBytes()) {
            throw new MalformedException("a frame states a length of " + length + " bytes, outside the limits of "
                    + Frames.MIN_BYTES + " bytes and " + Units.formatBytes(handler.maxFrameBytes()));
        }
        if (bytes.readableBytes() >= length) {
            handler.onFrame(bytes.readSlice((int) length));
        } else {
            int initialBytes = handler.onPartialFrame((int) length) ? TRUSTED_BYTES : bytes.readableBytes();
            partial = allocator.ioBuffer((int) Math.min(length, initialBytes), (int) length);
        }
    }

    @SuppressWarnings("ReferenceEquality") // ByteBuf.equals compares contents.
    private void fill(ByteBuf frame, ByteBuf bytes) {
        if (bytes == room) {
            room = null;
            frame.writerIndex(frame.writerIndex() + bytes.readableBytes());
            bytes.skipBytes(bytes.readableBytes());
        } else {
            frame.writeBytes(bytes, Math.min(bytes.readableBytes(), frame.maxWritableBytes()));
        }
        if (frame.maxWritableBytes() == 0) {
            partial = null;
            try {
                handler.onFrame(frame);
            } finally {
                frame.release();
            }
        }
    }
}
