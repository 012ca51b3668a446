package io.braid.internal.backup;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. Every call blocks. Threads may read and sync at will, but only one at a time may write. */
public interface DiskFile extends Closeable {
    long size() throws IOException;

    /** Fills {@code target}, or as much of it as the file has from {@code position} on. Returns the bytes read. */
    int read(long position, ByteBuffer target) throws IOException;

    /** Hands all remaining bytes of {@code parts} to the operating system. After a failure some may be written. */
    void write(long position, ByteBuffer... parts) throws IOException;

    void truncate(long size) throws IOException;

    /** Makes the contents survive a loss of power. After a failure, a later success proves nothing. */
    void sync() throws IOException;
}
