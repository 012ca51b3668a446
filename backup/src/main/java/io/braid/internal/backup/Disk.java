package io.braid.internal.backup;

import java.io.IOException;
import java.util.List;

/** One flat folder. Every call blocks, and may come from any thread. */
public interface Disk {
    /** The files' names, sorted. */
    List<String> list() throws IOException;

    /** Creates an empty file, or empties the one of that name. */
    DiskFile create(String name) throws IOException;

    /** Throws {@link java.nio.file.NoSuchFileException} when there is no such file. */
    DiskFile open(String name) throws IOException;

    /** Throws {@link java.nio.file.NoSuchFileException} when there is no such file. */
    default long size(String name) throws IOException {
        try (DiskFile file = open(name)) {
            return file.size();
        }
    }

    /** Atomically gives a file another name, replacing any file that has it. Open handles stay valid. */
    void rename(String from, String to) throws IOException;

    /** Deletes a file, if it exists. Open handles stay valid. */
    void delete(String name) throws IOException;

    /**
     * Advises that a file's first bytes, which are synced, will not be read soon and need no memory. It may be gone.
     */
    void evict(String name, long bytes);

    /** Makes the creations, renames and deletions so far survive a loss of power. */
    void syncDirectory() throws IOException;

    long freeBytes() throws IOException;

    long capacityBytes() throws IOException;
}
