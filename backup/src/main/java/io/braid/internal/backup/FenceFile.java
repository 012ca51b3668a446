package io.braid.internal.backup;

import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A log's fence on disk: a {@link FileHeader}, and a section with the int32 log id and the int32 epoch. */
final class FenceFile {
    private static final Pattern NAME = Pattern.compile("(0|[1-9][0-9]{0,9})\\.fence");
    private static final int EPOCH_TAG = 1;
    private static final int MAX_BYTES = 64 << 10;

    private FenceFile() {}

    static String name(int logId) {
        return logId + ".fence";
    }

    /** The log whose fence the file holds, or -1 when it is no fence file. */
    static int logIdOf(String name) {
        Matcher matcher = NAME.matcher(name);
        long logId = matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
        return logId > Integer.MAX_VALUE ? -1 : (int) logId;
    }

    /** Throws {@link MalformedException} when the file is damaged. */
    static int read(Disk disk, int logId) throws IOException {
        try (DiskFile file = disk.open(name(logId))) {
            FileHeader.FENCE.check(file, name(logId));
            int length = (int) Math.min(file.size(), MAX_BYTES);
            ByteBuf bytes = Ranges.read(file, FileHeader.BYTES, length, Unpooled.buffer(length));
            ByteBuf body = Sections.only(UnknownFormatException.sections(name(logId), bytes, EPOCH_TAG), EPOCH_TAG);
            if (!body.isReadable(2 * Integer.BYTES) || body.readInt() != logId) {
                throw new MalformedException("it is not this log's");
            }
            return body.readInt();
        }
    }

    /** Replaces the file in one step, durably. */
    static void write(Disk disk, int logId, int epoch) throws IOException {
        ByteBuf bytes = FileHeader.FENCE.encode();
        Sections.write(bytes, EPOCH_TAG, true, Unpooled.copyInt(logId, epoch));
        String draft = name(logId) + ".new";
        try (DiskFile file = disk.create(draft)) {
            file.write(0, bytes.nioBuffer());
            file.sync();
        }
        disk.rename(draft, name(logId));
        disk.syncDirectory();
    }
}
