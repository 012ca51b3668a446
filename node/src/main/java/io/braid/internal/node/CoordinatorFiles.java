package io.braid.internal.node;

import static java.util.Objects.requireNonNull;

import io.braid.internal.backup.FileCheck;
import io.braid.internal.coordinator.RaftLogFile;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Verifies the checksums in a stopped coordinator's Raft log and snapshots. It neither decodes nor changes them. */
final class CoordinatorFiles {
    private static final Pattern SNAPSHOT = Pattern.compile("snapshot\\.\\d+_\\d+");
    private static final Pattern LOG = Pattern.compile("log_(?:inprogress_\\d+|(\\d{1,18})-(\\d{1,18}))");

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
            byte[] bytes = Files.readAllBytes(path);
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

    private static FileCheck log(String name, byte[] bytes, Matcher range) {
        RaftLogFile log = new RaftLogFile(bytes);
        RaftLogFile.Tail tail = log.tail();
        boolean open = range.group(1) == null;
        if (!log.hasHeader()) {
            return FileCheck.damaged(name, bytes.length, 0, "its header is not intact");
        }
        if (open && tail == RaftLogFile.Tail.TORN) {
            return FileCheck.torn(name, bytes.length, log.intactBytes());
        }
        if (tail != RaftLogFile.Tail.NOTHING) {
            return FileCheck.damaged(name, bytes.length, log.intactBytes(), "the entry there is not intact");
        }
        return open || log.entries() == Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1
                ? FileCheck.intact(name, bytes.length)
                : FileCheck.damaged(
                        name, bytes.length, log.intactBytes(), "it does not have the entries that its name states");
    }
}
