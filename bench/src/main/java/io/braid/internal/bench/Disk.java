package io.braid.internal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The disk under the benchmark's work folder. */
record Disk(Path folder) {
    /** Three copies at the ceiling's rate on two cores. */
    private static final long BYTES_PER_SECOND = 1_500_000_000;

    private static final long RESERVE_BYTES = 3_000_000_000L;

    boolean hasRoomFor(Duration load) throws IOException {
        return freeBytes() >= neededBytes(load);
    }

    void requireRoomFor(Duration load) throws IOException {
        if (!hasRoomFor(load)) {
            throw new IOException(("%d s of load may need %d GB, and %s has %d GB free. Make room, choose another"
                            + " --dir, or shorten --duration.")
                    .formatted(
                            load.toSeconds(), neededBytes(load) / 1_000_000_000, folder, freeBytes() / 1_000_000_000));
        }
    }

    void requireRoomFor(long bytes) throws IOException {
        if (freeBytes() - RESERVE_BYTES < bytes) {
            throw new IOException("The run may need %d GB, and %s has %d GB free. Make room, or choose another --dir."
                    .formatted((bytes + RESERVE_BYTES) / 1_000_000_000, folder, freeBytes() / 1_000_000_000));
        }
    }

    /** Writes out what earlier runs left in the file cache, so that the next one does not pay for it. */
    void awaitIdle() throws IOException, InterruptedException {
        if (new ProcessBuilder("sync").inheritIO().start().waitFor() != 0) {
            throw new IOException("The sync command failed, so the disk may not be idle.");
        }
    }

    private long freeBytes() throws IOException {
        return Files.getFileStore(folder).getUsableSpace();
    }

    private static long neededBytes(Duration load) {
        return RESERVE_BYTES + load.toSeconds() * BYTES_PER_SECOND;
    }
}
