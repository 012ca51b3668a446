package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a server takes from one socket. It cuts the bytes into frames, counts them towards the loop's budget, and stops
 * reading while that is spent, or the peer is behind with reading its answers.
 */
public final class Intake {
    private static final int SMALL_FRAME_BYTES = 16 << 10;
    private static final int FRAME_TIMEOUT_SECONDS = 60;

    /** The connection that the frames are for. */
    public interface Receiver {
        /** The first eight bytes, in a protocol that has a preamble. */
        default void onPreamble(long preamble) {}

        /**
         * A frame without its length. It lives only during the call, unless retained.
         *
         * @param admitted false when it has come without a share of a budget that is far overdrawn
         */
        void onFrame(ByteBuf frame, boolean admitted);

        /** Whether it has room for more requests. */
        boolean isReady();

        /** The connection is to be closed. */
        void hangUp(Failure failure);
    }

    private final Loop loop;
    private final Socket socket;
    private final RequestBudget budget;
    private final Receiver receiver;
    private final FrameReader reader;
    private boolean exempt;
    private boolean closed;
    private long pendingBytes;

    /** A large frame that has begun to arrive. It is read on only once it has its share of the budget. */
    private int arrivingBytes;

    private Loop.@Nullable Timer arrivalDeadline;

    public Intake(Loop loop, Socket socket, RequestBudget budget, Receiver receiver, boolean hasPreamble) {
        this.loop = loop;
        this.socket = socket;
        this.budget = budget;
        this.receiver = receiver;
        this.reader = new FrameReader(loop.allocator(), new Arrivals(), !hasPreamble);
    }

    /** For a node, which is never held back: two full ones would wait on each other for ever. */
    void exempt() {
        exempt = true;
    }

    /** See {@link Socket.Listener#room}. */
    public @Nullable ByteBuf room() {
        return reader.room();
    }

    /** Takes over {@code bytes}. */
    public void read(ByteBuf bytes) {
        try {
            reader.read(bytes);
        } catch (MalformedException e) {
            receiver.hangUp(
                    ErrorCode.INVALID_REQUEST.because("The node cannot read the request: " + e.getMessage() + "."));
        }
        regulate();
    }

    boolean isMidFrame() {
        return reader.isMidFrame();
    }

    /** Counts bytes that are kept until their request is answered, or with a negative number gives them back. */
    public void hold(int bytes) {
        if (!exempt) {
            pendingBytes += bytes;
            budget.add(bytes);
        }
    }

    /** Call it when the receiver or the socket may have room again. */
    public void regulate() {
        if (!closed && !exempt) {
            boolean hasRoom = arrivingBytes > 0 ? admitArrival() : pendingBytes == 0 || !budget.holds(this);
            socket.setReading(hasRoom && socket.isWritable() && receiver.isReady());
        }
    }

    /** Closes the socket. What is held must still be given back. */
    public void close() {
        closed = true;
        budget.add(-endArrival());
        reader.close();
        socket.close();
    }

    private boolean admitArrival() {
        if (arrivalDeadline == null && !budget.holds(this)) {
            budget.add(arrivingBytes);
            arrivalDeadline = loop.schedule(
                    TimeUnit.SECONDS.toNanos(FRAME_TIMEOUT_SECONDS),
                    () -> receiver.hangUp(ErrorCode.DISCONNECTED.because(
                            "A frame was cut off: its rest did not come within " + FRAME_TIMEOUT_SECONDS + " s.")));
        }
        return arrivalDeadline != null;
    }

    /** Returns what the frame had taken from the budget. */
    private int endArrival() {
        int reservedBytes = arrivalDeadline == null ? 0 : arrivingBytes;
        if (arrivalDeadline != null) {
            arrivalDeadline.cancel();
        }
        arrivalDeadline = null;
        arrivingBytes = 0;
        return reservedBytes;
    }

    private final class Arrivals implements FrameReader.Handler {
        @Override
        public void onPreamble(long preamble) {
            receiver.onPreamble(preamble);
        }

        @Override
        public boolean onPartialFrame(int length) {
            if (exempt || length <= SMALL_FRAME_BYTES) {
                return true;
            }
            arrivingBytes = length;
            return admitArrival();
        }

        @Override
        public void onFrame(ByteBuf frame) {
            boolean admitted = exempt || arrivalDeadline != null || !budget.isOverdrawn();
            int reservedBytes = endArrival();
            try {
                receiver.onFrame(frame, admitted);
            } finally {
                budget.add(-reservedBytes);
            }
        }
    }
}
