package io.braid.internal.backup;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's file as the folder has it now, whatever the catalog believes, with a handle of its own. */
record FoundFile(String name, boolean sealed, DiskFile file) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FoundFile.class);

    /** Null when there is none. It looks for the sealed file twice, as a seal may rename the open one meanwhile. */
    static @Nullable FoundFile find(Disk disk, ReplicaId id) throws IOException {
        for (boolean sealed : new boolean[] {true, false, true}) {
            try {
                return new FoundFile(id.fileName(sealed), sealed, disk.open(id.fileName(sealed)));
            } catch (NoSuchFileException e) {
                LOG.trace("There is no {}.", id.fileName(sealed));
            }
        }
        return null;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            LOG.warn("Cannot close {}: {}", name, e.toString());
        }
    }
}
