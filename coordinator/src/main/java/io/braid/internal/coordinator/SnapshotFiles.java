package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/** Keeps the latest snapshot as one file, which is synced before the log that it replaces is purged. */
final class SnapshotFiles implements StateMachineStorage {
    private volatile @Nullable RaftStorageDirectory storage;
    private volatile @Nullable SingleFileSnapshotInfo latest;

    /** The bytes of a snapshot. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    @Override
    public void init(RaftStorage raftStorage) {
        storage = raftStorage.getStorageDir();
    }

    @Override
    public @Nullable SingleFileSnapshotInfo getLatestSnapshot() {
        return latest;
    }

    @Override
    public void format() {
        // Ratis creates the directory, and an empty one is an empty state.
    }

    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {
        // Writing a snapshot has removed the others.
    }

    long latestBytes() {
        SingleFileSnapshotInfo present = latest;
        return present == null ? 0 : present.getFile().getFileSize();
    }

    /** Looks at the directory afresh, as Ratis may have replaced it. */
    @Nullable
    SingleFileSnapshotInfo findLatest() throws IOException {
        RaftDirectory.sync(requireNonNull(storage).getRoot().toPath());
        latest = RaftDirectory.list(directory()).stream()
                .filter(path -> SimpleStateMachineStorage.SNAPSHOT_REGEX
                        .matcher(path.getFileName().toString())
                        .matches())
                .map(path -> describe(path, SimpleStateMachineStorage.getTermIndexFromSnapshotFile(path.toFile())))
                .max(Comparator.comparingLong(SingleFileSnapshotInfo::getIndex))
                .orElse(null);
        return latest;
    }

    void write(TermIndex applied, Content content) throws IOException {
        Path partial = directory().resolve("partial");
        Path complete = directory()
                .resolve(SimpleStateMachineStorage.getSnapshotFileName(applied.getTerm(), applied.getIndex()));
        try {
            try (FileOutputStream file = new FileOutputStream(partial.toFile())) {
                OutputStream out = new BufferedOutputStream(file);
                content.writeTo(out);
                out.flush();
                file.getFD().sync();
            }
            Files.move(partial, complete, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        RaftDirectory.sync(directory());
        latest = describe(complete, applied);
        for (Path other : RaftDirectory.list(directory())) {
            if (!other.equals(complete)) {
                Files.delete(other);
            }
        }
    }

    /** Syncs the snapshots that have come from a leader and are not in place yet. */
    void syncReceived() throws IOException {
        try (Stream<Path> received =
                Files.walk(requireNonNull(storage).getTmpDir().toPath())) {
            for (Path path : received.toList()) {
                RaftDirectory.sync(path);
            }
        }
    }

    private Path directory() {
        return requireNonNull(storage).getStateMachineDir().toPath();
    }

    /** Without a digest, Ratis computes one while it sends the file. */
    private static SingleFileSnapshotInfo describe(Path path, TermIndex applied) {
        return new SingleFileSnapshotInfo(new FileInfo(path, null), applied);
    }
}
