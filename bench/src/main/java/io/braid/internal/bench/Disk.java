package io.braid.internal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The disk under the benchmark's work folder, and how fast a load may fill it. */
record Disk(Path folder, long bytesPerSecond) {
    /** Three copies at full rate on two cores, with a margin. */
    private static final long STORE_BYTES_PER_SECOND = 750_000_000;

    private static final long RESERVE_BYTES = 3_000_000_000L;

    Disk(Path folder) {
        this(folder, STORE_BYTES_PER_SECOND);
    }

    Disk forRelays() {
        return new Disk(folder, 2 * STORE_BYTES_PER_SECOND);
    }

    boolean hasRoomFor(Duration load) throws IOException {
        return freeBytes() >= neededBytes(load);
    }

    void requireRoomFor(Duration load) throws IOException {
        if (!hasRoomFor(load)) {
            throw new IOException(("%d s of load may need %d GB, and %s has %d GB free. Make room, choose another"
                            + " --dir, or shorten --duration or the warm-up.")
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

    private long neededBytes(Duration load) {
        return RESERVE_BYTES + load.toSeconds() * bytesPerSecond;
    }
}
