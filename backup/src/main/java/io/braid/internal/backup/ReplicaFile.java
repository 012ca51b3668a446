package io.braid.internal.backup;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's file and its one handle, which threads share, and which is never closed while it is leased. */
final class ReplicaFile {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaFile.class);

    private final Disk disk;
    private final Cache<ReplicaFile> handles;
    private String name;
    private @Nullable DiskFile handle;
    private int leases;
    private boolean gone;
    private @Nullable ReplicaFile successor;

    ReplicaFile(Disk disk, Cache<ReplicaFile> handles, String name) {
        this.disk = disk;
        this.handles = handles;
        this.name = name;
    }

    synchronized Lease create() throws IOException {
        handle = disk.create(name);
        return lease();
    }

    synchronized Lease lease() throws IOException {
        if (successor != null) {
            return successor.lease();
        }
        if (gone) {
            throw new NoSuchFileException(name);
        }
        if (handle == null) {
            handle = open();
        }
        leases++;
        return new Lease(handle);
    }

    synchronized boolean isGone() {
        return gone;
    }

    synchronized void rename(String newName) throws IOException {
        disk.rename(name, newName);
        name = newName;
    }

    synchronized void delete() throws IOException {
        disk.delete(name);
        retire(null);
    }

    /** Leases that are out keep the old bytes. Later ones get {@code restored}, whose entries lie where these did. */
    synchronized void retire(@Nullable ReplicaFile restored) {
        successor = restored;
        gone = true;
        handles.forget(this);
        closeIfIdle();
    }

    synchronized void closeIfIdle() {
        if (leases == 0) {
            close();
        }
    }

    /** Only for when no thread is left to use a lease. */
    synchronized void close() {
        if (handle != null) {
            try {
                handle.close();
            } catch (IOException e) {
                LOG.warn("Cannot close {} in {}: {}", name, disk, e.toString());
            }
            handle = null;
        }
    }

    private DiskFile open() throws IOException {
        DiskFile file = disk.open(name);
        try {
            FileHeader.REPLICA.check(file, name);
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    private void release() {
        synchronized (this) {
            leases--;
            if (gone) {
                closeIfIdle();
                return;
            }
        }
        handles.use(this, 1);
    }

    /** The right to use the handle. It is closed exactly once. */
    final class Lease implements AutoCloseable {
        private final DiskFile file;

        private Lease(DiskFile file) {
            this.file = file;
        }

        DiskFile file() {
            return file;
        }

        @Override
        public void close() {
            release();
        }
    }
}
