package io.braid.internal.protocol.rpc;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Socket;
import org.jspecify.annotations.Nullable;

/** A caller as its {@link Door} sees it: who it is, what it pins, and whether it keeps pace. */
final class Visitor {
    private static final int GREETING_SECONDS = 10;
    private static final int STALL_SECONDS = 60;
    private static final int ROUNDS_PER_SECOND = 1000 / Door.ROUND_MILLIS;

    /** Less than this in a round is slow. */
    private static final int PACE_BYTES = 32 << 10;

    private final Door door;
    private final Socket socket;
    private final Intake intake;
    private @Nullable User user;
    private boolean gone;
    private long pinnedBytes;
    private long strayBytes;
    private long unsentBytes;

    /** The most that was written at once since nothing was last unsent. */
    private long largestAnswerBytes;

    private int greetingRounds;

    private long unsentBefore;
    private long sentBefore;
    private int laggingRounds;
    private int unreadRounds;

    private long framesBefore = -1;
    private int arrivedBefore;
    private int arrivalRounds;
    private int dawdlingRounds;

    Visitor(Door door, Socket socket, Intake intake) {
        this.door = door;
        this.socket = socket;
        this.intake = intake;
    }

    boolean isStranger() {
        return user == null;
    }

    User user() {
        return requireNonNull(user, "it has been let in");
    }

    @Nullable
    Failure admit(User proven) {
        Failure refusal = door.admit(this, proven);
        user = refusal == null ? proven : null;
        return refusal;
    }

    void adopt(User known) {
        door.adopt(this, known);
        user = known;
    }

    /** A node is neither counted nor watched. */
    void exempt() {
        leave();
        user = User.NODE;
    }

    void leave() {
        gone = true;
        door.forget(this);
        recount();
    }

    void hangUp(Failure reason) {
        if (!gone) {
            intake.hangUp(reason);
        }
    }

    void pin(long bytes) {
        pinnedBytes += bytes;
    }

    void recount() {
        long before = strayBytes;
        long unsentNow = gone ? 0 : socket.unsentBytes();
        largestAnswerBytes = Math.min(unsentNow, Math.max(largestAnswerBytes, unsentNow - unsentBytes));
        unsentBytes = unsentNow;
        strayBytes = gone ? 0 : pinnedBytes + unsentBytes + intake.unreservedBytes();
        door.addStray(strayBytes - before);
    }

    long strayBytes() {
        return strayBytes;
    }

    /** Its stray bytes, with only one answer of a pile. */
    long tolerableBytes() {
        return strayBytes - unsentBytes + largestAnswerBytes;
    }

    /** What waits for it, if it has been slow to read for a second. */
    long laggingBytes() {
        return laggingRounds >= ROUNDS_PER_SECOND ? unsentBefore : 0;
    }

    /** Its frame's share of {@code budget}, if that has been slow to come for a second. */
    long dawdlingBytes(RequestBudget budget) {
        return dawdlingRounds >= ROUNDS_PER_SECOND ? intake.reservedBytes(budget) : 0;
    }

    /** Once in each round. */
    void inspect() {
        if (user == null) {
            if (++greetingRounds > GREETING_SECONDS * ROUNDS_PER_SECOND) {
                hangUp(ErrorCode.UNREACHABLE.because("It did not say who it is within " + GREETING_SECONDS + " s."));
            }
            return;
        }
        timeAnswers();
        timeArrival();
        if (user.isDismissed()) {
            hangUp(Intake.DISMISSED);
        } else if (unreadRounds > STALL_SECONDS * ROUNDS_PER_SECOND) {
            hangUp(ErrorCode.DISCONNECTED.because("It has read nothing of its answers for " + STALL_SECONDS + " s."));
        } else if (arrivalRounds > STALL_SECONDS * ROUNDS_PER_SECOND) {
            hangUp(ErrorCode.DISCONNECTED.because(
                    "A frame was cut off: its rest did not come within " + STALL_SECONDS + " s."));
        } else if (!gone) {
            intake.steer();
        }
        recount();
    }

    private void timeAnswers() {
        long sent = socket.sentBytes() - sentBefore;
        laggingRounds = unsentBefore > 0 && sent < Math.min(unsentBefore, PACE_BYTES) ? laggingRounds + 1 : 0;
        unreadRounds = unsentBefore > 0 && sent <= 0 ? unreadRounds + 1 : 0;
        sentBefore = socket.sentBytes();
        unsentBefore = socket.unsentBytes();
    }

    /** The rounds in which the node itself is not reading do not count. */
    private void timeArrival() {
        if (!intake.isMidFrame() || intake.frames() != framesBefore) {
            arrivalRounds = 0;
            dawdlingRounds = 0;
        } else if (intake.isReading()) {
            arrivalRounds++;
            dawdlingRounds = intake.arrivedBytes() - arrivedBefore < PACE_BYTES ? dawdlingRounds + 1 : 0;
        } else {
            // Its share would otherwise be safe for as long as it leaves its answers unread.
            dawdlingRounds = socket.isWritable() ? 0 : dawdlingRounds + 1;
        }
        framesBefore = intake.frames();
        arrivedBefore = intake.arrivedBytes();
    }
}
