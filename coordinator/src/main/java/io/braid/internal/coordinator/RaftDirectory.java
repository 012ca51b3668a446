package io.braid.internal.coordinator;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.util.FileUtils;

/** Checks Ratis's directory before a start, and mends what a crash can leave there that Ratis would not start from. */
final class RaftDirectory {
    private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private RaftDirectory() {}

    static void prepare(Path directory, String groupName) throws IOException {
        Files.createDirectories(directory);
        requireNoOtherCluster(directory, groupName);
        Path group = directory.resolve(groupName);
        undoUnfinishedInstall(group);
        for (Path path : list(group.resolve("current"))) {
            if (path.getFileName().toString().startsWith("log_inprogress_")) {
                TornTail.cut(path);
            }
        }
    }

    static void requireNoOtherCluster(Path directory, String groupName) throws IOException {
        for (Path path : list(directory)) {
            String name = path.getFileName().toString();
            if (GROUP.matcher(name).matches() && !name.equals(groupName)) {
                throw new IOException("its folder holds the metadata of cluster " + name + ", not of " + groupName
                        + ". Give the node its own data folder.");
            }
        }
    }

    /** The files in a directory, of which a missing one has none. */
    static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.list(directory)) {
            return paths.sorted().toList();
        }
    }

    static void sync(Path fileOrDirectory) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrDirectory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Ratis receives a snapshot in "tmp", moves "sm" aside, moves the new one there, and only then purges its log. */
    private static void undoUnfinishedInstall(Path group) throws IOException {
        Path snapshots = group.resolve("sm");
        for (Path path : list(group)) {
            String name = path.getFileName().toString();
            if (name.startsWith("sm.tmp") && !Files.exists(snapshots)) {
                Files.move(path, snapshots);
            } else if (name.startsWith("sm.tmp") || name.equals("tmp")) {
                FileUtils.deleteFully(path);
            }
        }
    }
}
