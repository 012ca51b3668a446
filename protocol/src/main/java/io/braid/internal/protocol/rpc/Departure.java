package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Moves a connection to another core. Nothing more is read until all that was read has been answered and sent, so no
 * request is on its way on two cores at once. If that takes too long, the connection stays.
 */
final class Departure {
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int MAX_LOOKS = 200;

    private final Door door;
    private final Socket socket;
    private final Intake intake;
    private final Traveller traveller;
    private Loop.@Nullable Timer nextLook;

    Departure(Door door, Socket socket, Intake intake, Traveller traveller) {
        this.door = door;
        this.socket = socket;
        this.intake = intake;
        this.traveller = traveller;
    }

    boolean isUnderWay() {
        return nextLook != null;
    }

    void begin(Door target) {
        if (!isUnderWay()) {
            lookAgain(target, 0);
            intake.regulate();
        }
    }

    void cancel() {
        if (nextLook != null) {
            nextLook.cancel();
            nextLook = null;
        }
    }

    private void lookAgain(Door target, int looks) {
        nextLook = door.loop().schedule(looks == 0 ? 0 : LOOK_NANOS, () -> look(target, looks + 1));
    }

    private void look(Door target, int looks) {
        boolean may = !intake.isPayingOff() && (looks > 1 || traveller.hurry());
        if (!isUnderWay()) {
            // An answer that was hurried has ended the connection.
            return;
        }
        nextLook = null;
        if (may && traveller.isIdle() && socket.unsentBytes() == 0) {
            ByteBuf unfinished = intake.detach();
            door.steering().onMoved();
            socket.moveTo(target.loop(), unfinished, traveller.leaveFor(target));
        } else if (may && looks < MAX_LOOKS) {
            lookAgain(target, looks);
        } else {
            intake.regulate();
        }
    }
}
