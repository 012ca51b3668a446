package io.braid.internal.node;

import static java.util.Objects.requireNonNull;

import io.braid.internal.backup.FileCheck;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Verifies the checksums in a stopped coordinator's Raft log and snapshots. It neither decodes nor changes them. */
final class CoordinatorFiles {
    private static final Pattern SNAPSHOT = Pattern.compile("snapshot\\.\\d+_\\d+");
    private static final Pattern LOG = Pattern.compile("log_(?:inprogress_\\d+|(\\d{1,18})-(\\d{1,18}))");
    private static final ByteBuffer LOG_HEADER = StandardCharsets.US_ASCII.encode("RaftLog1");
    private static final int MAX_VARINT_BYTES = 4;

    private CoordinatorFiles() {}

    /** The names are relative to {@code folder}. */
    static List<FileCheck> check(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(path -> isIn(path, "current", LOG) || isIn(path, "sm", SNAPSHOT))
                    .sorted()
                    .map(path -> check(path, folder.relativize(path).toString()))
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage() + " cannot be listed", e);
        }
    }

    private static boolean isIn(Path path, String folder, Pattern name) {
        return name.matcher(path.getFileName().toString()).matches()
                && requireNonNull(path.getParent()).endsWith(folder);
    }

    private static FileCheck check(Path path, String name) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path));
            Matcher log = LOG.matcher(path.getFileName().toString());
            return log.matches() ? log(name, bytes, log) : snapshot(name, Unpooled.wrappedBuffer(bytes));
        } catch (IOException e) {
            return FileCheck.unreadable(name, e);
        }
    }

    private static FileCheck snapshot(String name, ByteBuf bytes) {
        try {
            return Sections.readAll(bytes).isEmpty()
                    ? FileCheck.damaged(name, 0, 0, "it is empty")
                    : FileCheck.intact(name, bytes.capacity());
        } catch (MalformedException e) {
            return FileCheck.damaged(name, bytes.capacity(), bytes.readerIndex(), String.valueOf(e.getMessage()));
        }
    }

    /** After the header, each entry is a varint length, a message, and a CRC32C of both. Zeros may follow the last. */
    private static FileCheck log(String name, ByteBuffer bytes, Matcher range) {
        boolean open = range.group(1) == null;
        int size = bytes.limit();
        int written = size;
        while (written > 0 && bytes.get(written - 1) == 0) {
            written--;
        }
        int position = Math.min(written, LOG_HEADER.limit());
        if (!bytes.slice(0, position).equals(LOG_HEADER.slice(0, open ? position : LOG_HEADER.limit()))) {
            return FileCheck.damaged(name, size, 0, "its header is not intact");
        }
        long entries = 0;
        for (; position < written; entries++) {
            int end = declaredEnd(bytes, position);
            if (!isIntact(bytes, position, end)) {
                boolean cutOff = open && end > written && !hasIntactEntry(bytes, position, written);
                return cutOff
                        ? FileCheck.torn(name, size, position)
                        : FileCheck.damaged(name, size, position, "the entry there is not intact");
            }
            position = end;
        }
        return open || entries == Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1
                ? FileCheck.intact(name, size)
                : FileCheck.damaged(name, size, position, "it does not have the entries that its name states");
    }

    private static boolean hasIntactEntry(ByteBuffer bytes, int from, int to) {
        return IntStream.range(from, to).anyMatch(start -> isIntact(bytes, start, declaredEnd(bytes, start)));
    }

    private static boolean isIntact(ByteBuffer bytes, int start, int end) {
        if (end > bytes.limit()) {
            return false;
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.slice(start, end - Integer.BYTES - start));
        return (int) checksum.getValue() == bytes.getInt(end - Integer.BYTES);
    }

    private static int declaredEnd(ByteBuffer bytes, int start) {
        int length = 0;
        for (int i = 0; i < MAX_VARINT_BYTES && start + i < bytes.limit(); i++) {
            length |= (bytes.get(start + i) & 0x7F) << (7 * i);
            if (bytes.get(start + i) >= 0) {
                return start + i + 1 + length + Integer.BYTES;
            }
        }
        return Integer.MAX_VALUE;
    }
}
