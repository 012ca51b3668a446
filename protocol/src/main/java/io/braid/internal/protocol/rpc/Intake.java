package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.Invariants;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.access.Quota;
import io.braid.internal.protocol.access.User;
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
 * reading while that or the user's quota is spent, or the peer is behind with reading its answers.
 */
public final class Intake {
    public static final Failure DISMISSED =
            ErrorCode.DISCONNECTED.because("The user's password or permissions have changed.");

    private static final int SMALL_FRAME_BYTES = 16 << 10;

    /** A quota slows a connection after the fact, and a user with many could run far ahead of it. */
    private static final long MAX_DEBT_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** The connection that the frames are for. */
    public interface Receiver extends Traveller {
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

    private final Door door;
    private final Loop loop;
    private final Socket socket;
    private final RequestBudget budget;
    private final Receiver receiver;
    private final FrameReader reader;
    private final Visitor visitor;
    private final Steering.Tally tally;
    private final Departure departure;
    private boolean exempt;
    private boolean closed;
    private boolean reading = true;
    private long pendingBytes;
    private long frames;
    private int largestFrameBytes;

    /** The length that the frame under way states. */
    private int statedBytes;

    /** The same, once a large frame is believed. It is then read on only with its share of the budget. */
    private int arrivingBytes;

    private RequestBudget arrivalBudget;
    private boolean reserved;
    private Loop.@Nullable Timer pause;

    public Intake(Door door, Socket socket, Receiver receiver, boolean hasPreamble) {
        this.door = door;
        this.loop = door.loop();
        this.socket = socket;
        this.budget = door.budget();
        this.arrivalBudget = budget;
        this.receiver = receiver;
        this.reader = new FrameReader(loop.allocator(), new Arrivals(), !hasPreamble);
        this.visitor = new Visitor(door, socket, this);
        this.tally = door.steering().newTally();
        this.departure = new Departure(door, socket, this, receiver);
        door.enter(visitor);
    }

    /** Lets a client in, or says why not. Until then its frames are small, and its time is short. */
    public @Nullable Failure welcome(User user) {
        Invariants.check(socket.encryption() != Socket.Encryption.MISSING, "nobody is let in past TLS");
        return visitor.admit(user);
    }

    /** In place of {@link #welcome}, for a client that has been let in at another door. */
    public void resume(User user) {
        visitor.adopt(user);
    }

    /** See {@link Steering.Tally#count}. */
    public void count(int logId, int bytes) {
        tally.count(logId, bytes);
    }

    public boolean isStranger() {
        return visitor.isStranger();
    }

    /** Of a caller that has been let in. */
    public User user() {
        return visitor.user();
    }

    /** Hangs up if the user has been dismissed. Call it before a request is carried out, and before an answer. */
    public void checkUser() {
        if (!visitor.isStranger() && visitor.user().isDismissed()) {
            visitor.hangUp(DISMISSED);
        }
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
            hangUp(ErrorCode.INVALID_REQUEST.because("The node cannot read the request: " + e.getMessage() + "."));
        }
        if (!exempt && reader.arrivedBytes() > SMALL_FRAME_BYTES) {
            arrivingBytes = statedBytes;
        }
        regulate();
    }

    /** Counts bytes that are kept until their request is answered, or with a negative number gives them back. */
    public void hold(int bytes) {
        if (!exempt) {
            pendingBytes += bytes;
            budget.add(bytes);
        }
    }

    /** The same for memory that may be kept for long, and so must not make producers wait. */
    public void pin(long bytes) {
        visitor.pin(bytes);
    }

    /** Why the user may not start more of what {@code quota} counts, or null. */
    public @Nullable Failure overdraft(Quota quota) {
        return quota.isLimited() && quota.take(0, loop.nanoTime()) > MAX_DEBT_NANOS
                ? ErrorCode.UNAVAILABLE.because("The user '" + user().name() + "' is far over its quota.")
                : null;
    }

    /** Counts bytes towards a quota, and reads no more until they are paid for. */
    public void charge(Quota quota, int bytes) {
        long debtNanos = bytes > 0 && quota.isLimited() ? quota.take(bytes, loop.nanoTime()) : 0;
        if (debtNanos > 0 && !closed) {
            endPause();
            pause = loop.schedule(Math.min(debtNanos, MAX_DEBT_NANOS), () -> {
                pause = null;
                regulate();
            });
        }
    }

    /** Call it when the receiver or the socket may have room again, and after writing. */
    public void regulate() {
        if (!closed && !exempt) {
            boolean hasRoom =
                    pause == null && (arrivingBytes > 0 ? reserve() : pendingBytes == 0 || !budget.holds(this));
            reading = hasRoom && socket.isWritable() && receiver.isReady() && !departure.isUnderWay();
            socket.setReading(reading);
            visitor.recount();
        }
    }

    /** Closes the socket. What is held must still be given back. */
    public void close() {
        release();
        socket.close();
    }

    /** Leaves the socket open, and returns the start of a frame that has not come whole. */
    ByteBuf detach() {
        ByteBuf unfinished = reader.unfinished();
        release();
        return unfinished;
    }

    void steer() {
        moveTo(tally.betterDoor());
    }

    /** Whether it waits because of a quota. */
    boolean isPayingOff() {
        return pause != null;
    }

    void moveTo(@Nullable Door target) {
        if (target != null) {
            departure.begin(target);
        }
    }

    /** For a node, which is never held back: two full ones would wait on each other for ever. */
    void exempt() {
        exempt = true;
        visitor.exempt();
    }

    void hangUp(Failure failure) {
        receiver.hangUp(failure);
    }

    boolean isReading() {
        return reading;
    }

    boolean isMidFrame() {
        return reader.isMidFrame();
    }

    long frames() {
        return frames;
    }

    int arrivedBytes() {
        return reader.arrivedBytes();
    }

    int reservedBytes(RequestBudget from) {
        return reserved && from == arrivalBudget ? arrivingBytes : 0;
    }

    int unreservedBytes() {
        return reserved ? 0 : reader.heldBytes();
    }

    private void release() {
        closed = true;
        endPause();
        departure.cancel();
        visitor.leave();
        budget.forget(this);
        arrivalBudget.add(-endArrival());
        reader.close();
    }

    private void endPause() {
        if (pause != null) {
            pause.cancel();
            pause = null;
        }
    }

    private boolean reserve() {
        if (!reserved && !budget.holds(this) && !arrivalBudget.holds(this)) {
            reserved = true;
            arrivalBudget.add(arrivingBytes);
        }
        return reserved;
    }

    /** Returns what the frame had taken from the budget. */
    private int endArrival() {
        int reservedBytes = reservedBytes(arrivalBudget);
        if (arrivalBudget != budget) {
            arrivalBudget.forget(this);
        }
        reserved = false;
        arrivingBytes = 0;
        return reservedBytes;
    }

    private final class Arrivals implements FrameReader.Handler {
        @Override
        public void onPreamble(long preamble) {
            receiver.onPreamble(preamble);
        }

        @Override
        public int maxFrameBytes() {
            return visitor.isStranger() ? Limits.MAX_GREETING_BYTES : Limits.MAX_FRAME_BYTES;
        }

        /** A length is believed up to twice what the client has really sent in one frame. */
        @Override
        public boolean onPartialFrame(int length) {
            statedBytes = length;
            boolean familiar = length / 2 <= largestFrameBytes;
            arrivalBudget = door.budgetForArrival(length, familiar);
            if (exempt || !familiar) {
                return exempt;
            }
            arrivingBytes = length > SMALL_FRAME_BYTES ? length : 0;
            return arrivingBytes == 0 || reserve();
        }

        @Override
        public void onFrame(ByteBuf frame) {
            frames++;
            largestFrameBytes = Math.max(largestFrameBytes, frame.readableBytes());
            boolean admitted = exempt || reserved || !budget.isOverdrawn();
            int reservedBytes = endArrival();
            try {
                receiver.onFrame(frame, admitted);
            } finally {
                arrivalBudget.add(-reservedBytes);
            }
        }
    }
}
