package io.braid.internal.backup;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replaces files in one step, by way of a draft under another name. A draft that a crash leaves never counts. */
final class Drafts {
    private static final Logger LOG = LoggerFactory.getLogger(Drafts.class);
    private static final String SUFFIX = ".new";
    private static final int COPY_BYTES = 1 << 20;

    /** Writes what a new file is to hold. */
    interface Contents {
        void writeTo(DiskFile file) throws IOException;
    }

    private Drafts() {}

    static String nameFor(String name) {
        return name + SUFFIX;
    }

    static boolean isDraft(String name) {
        if (!name.endsWith(SUFFIX)) {
            return false;
        }
        String target = name.substring(0, name.length() - SUFFIX.length());
        return ReplicaId.ofFile(target) != null || FenceFile.logIdOf(target) >= 0 || target.equals(RunMarker.NAME);
    }

    /** Durably. */
    static void replace(Disk disk, String name, Contents contents) throws IOException {
        try (DiskFile file = disk.create(nameFor(name))) {
            contents.writeTo(file);
            file.sync();
        } catch (IOException e) {
            discard(disk, nameFor(name));
            throw e;
        }
        disk.rename(nameFor(name), name);
        disk.syncDirectory();
    }

    /** Replaces a file with a copy. After a failed sync, only that gets what can still be read onto the device. */
    static void rewrite(Disk disk, String name) throws IOException {
        try (DiskFile original = disk.open(name)) {
            replace(disk, name, copy -> {
                ByteBuffer block = ByteBuffer.allocate((int) Math.min(original.size(), COPY_BYTES));
                for (long position = 0; original.read(position, block.clear()) > 0; position += block.limit()) {
                    copy.write(position, block.flip());
                }
            });
        }
    }

    /** Deletes a file that does no harm if it stays. */
    static void discard(Disk disk, String name) {
        try {
            disk.delete(name);
        } catch (IOException e) {
            LOG.warn("Cannot delete {} in {}: {}", name, disk, e.toString());
        }
    }
}
