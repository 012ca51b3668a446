package io.braid.internal.node;

import io.braid.internal.backup.FileCheck;
import io.braid.internal.backup.FileDisk;
import io.braid.internal.backup.Inspection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node's data folder holds, verified without changing it.
 *
 * @param identity null when it cannot be read
 * @param backup null when the folder has no backup's files
 * @param problems sentences; there are none only when all is intact
 */
public record NodeInspection(
        Path folder,
        boolean running,
        @Nullable Identity identity,
        @Nullable Inspection backup,
        List<FileCheck> coordinator,
        List<String> problems) {
    public static boolean isDataFolder(Path folder) {
        return Files.exists(folder.resolve(DataDirectory.IDENTITY))
                || (Files.exists(folder.resolve(DataDirectory.LOCK))
                        && (Files.exists(folder.resolve(DataDirectory.REPLICAS))
                                || Files.exists(folder.resolve(DataDirectory.COORDINATOR))));
    }

    /** No node can start on the folder meanwhile. Where one is running, nothing is read. */
    public static NodeInspection of(Path folder) throws IOException {
        if (DataDirectory.isHeldInThisProcess(folder)) {
            return running(folder);
        }
        Path lockFile = folder.resolve(DataDirectory.LOCK);
        if (!Files.exists(lockFile)) {
            return read(folder);
        }
        try (FileChannel lock = FileChannel.open(lockFile, StandardOpenOption.READ)) {
            return lock.tryLock(0, Long.MAX_VALUE, true) == null ? running(folder) : read(folder);
        }
    }

    private static NodeInspection running(Path folder) {
        String problem = "A node is running on " + folder + ". Stop it first, or use 'braid cluster status'.";
        return new NodeInspection(folder, true, null, null, List.of(), List.of(problem));
    }

    private static NodeInspection read(Path folder) throws IOException {
        List<String> problems = new ArrayList<>();
        Identity identity = null;
        try {
            identity = DataDirectory.read(folder);
        } catch (NodeException e) {
            problems.add(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            addProblems(folder, List.of(FileCheck.unreadable(DataDirectory.IDENTITY, e)), problems);
        }
        Path replicas = folder.resolve(DataDirectory.REPLICAS);
        Inspection backup = null;
        if (Files.isDirectory(replicas)) {
            backup = new Inspection(FileDisk.readOnly(replicas));
            addProblems(replicas, backup.files(), problems);
        } else if (Files.exists(replicas, LinkOption.NOFOLLOW_LINKS)) {
            problems.add(replicas + " is not a folder.");
        }
        Path raft = folder.resolve(DataDirectory.COORDINATOR);
        List<FileCheck> coordinator = CoordinatorFiles.check(raft);
        addProblems(raft, coordinator, problems);
        if (identity != null && identity.hasVoted() && !identity.isRejoining() && coordinator.isEmpty()) {
            problems.add(raft + " has no Raft log, although this node has voted.");
        }
        return new NodeInspection(folder, false, identity, backup, coordinator, problems);
    }

    private static void addProblems(Path folder, List<FileCheck> files, List<String> problems) {
        for (FileCheck file : files) {
            if (!file.isIntact()) {
                problems.add(folder.resolve(file.name()) + ": " + file.summary() + ": " + file.cause() + ".");
            }
        }
    }
}
