package io.braid.internal.backup;

import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What the last run left in the folder: that it closed cleanly, or else the boot of the machine that it ran in. */
record RunMarker(boolean closed, String bootId) {
    static final String NAME = "run.marker";

    /** Throws {@link MalformedException} when the file is damaged. */
    static RunMarker read(Disk disk) throws IOException {
        ByteBuf body = file(disk).read();
        if (!body.isReadable()) {
            throw new MalformedException("its section is empty");
        }
        return new RunMarker(body.readBoolean(), body.toString(StandardCharsets.UTF_8));
    }

    void write(Disk disk) throws IOException {
        file(disk).write(Unpooled.buffer().writeBoolean(closed).writeBytes(bootId.getBytes(StandardCharsets.UTF_8)));
    }

    /** A killed process loses nothing as long as its machine stays up. */
    Register.Loss lossIn(String currentBootId) {
        return closed || (!bootId.isEmpty() && bootId.equals(currentBootId))
                ? Register.Loss.NOTHING
                : Register.Loss.UNSYNCED;
    }

    private static SmallFile file(Disk disk) {
        return new SmallFile(disk, NAME, FileHeader.MARKER);
    }
}
