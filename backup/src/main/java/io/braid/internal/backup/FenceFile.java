package io.braid.internal.backup;

import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log's fence on disk: a {@link SmallFile} with the int32 log id and the int32 epoch. On a full disk it is an empty
 * file with the epoch in its name, which needs no block. The highest epoch in any of a log's files counts.
 */
final class FenceFile {
    private static final Pattern NAME = Pattern.compile("(0|[1-9][0-9]{0,9})\\.fence(?:\\.([1-9][0-9]{0,9}))?");
    private static final long FULL_BELOW_BYTES = 1 << 20;

    private FenceFile() {}

    /** The log whose fence the file holds, or -1 when it is no fence file. */
    static int logIdOf(String name) {
        Matcher matcher = NAME.matcher(name);
        if (!matcher.matches() || (matcher.group(2) != null && Long.parseLong(matcher.group(2)) > Integer.MAX_VALUE)) {
            return -1;
        }
        long logId = Long.parseLong(matcher.group(1));
        return logId > Integer.MAX_VALUE ? -1 : (int) logId;
    }

    /** Returns the epoch in a fence file. Throws {@link MalformedException} when the file is damaged. */
    static int read(Disk disk, String name) throws IOException {
        int logId = logIdOf(name);
        if (!name.equals(name(logId))) {
            return Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
        }
        ByteBuf body = new SmallFile(disk, name, FileHeader.FENCE).read();
        if (!body.isReadable(2 * Integer.BYTES) || body.readInt() != logId) {
            throw new MalformedException("it is not this log's");
        }
        return body.readInt();
    }

    /** Stores an epoch durably, and returns the name of the file that has it. */
    static String write(Disk disk, int logId, int epoch) throws IOException {
        try {
            new SmallFile(disk, name(logId), FileHeader.FENCE).write(Unpooled.copyInt(logId, epoch));
            return name(logId);
        } catch (IOException e) {
            if (disk.freeBytes() >= FULL_BELOW_BYTES) {
                throw e;
            }
        }
        String name = name(logId) + "." + epoch;
        try (DiskFile file = disk.create(name)) {
            file.sync();
        }
        disk.syncDirectory();
        return name;
    }

    private static String name(int logId) {
        return logId + ".fence";
    }
}
