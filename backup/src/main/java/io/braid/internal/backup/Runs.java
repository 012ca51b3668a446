package io.braid.internal.backup;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.collections.IntArrayList;

/** Ranges of a replica's entries that are read into one buffer. Adjacent ones form a run, which takes one file read. */
final class Runs {
    private final IntArrayList positions = new IntArrayList();
    private final IntArrayList lengths = new IntArrayList();
    private int bytes;
    private int end = -1;

    void add(int position, int length) {
        if (position == end) {
            int last = lengths.size() - 1;
            lengths.setInt(last, lengths.getInt(last) + length);
        } else {
            positions.addInt(position);
            lengths.addInt(length);
        }
        end = position + length;
        bytes += length;
    }

    int bytes() {
        return bytes;
    }

    /** Fills the empty {@code out}, which has room for all, up to where the file ends within a run. */
    void read(DiskFile file, ByteBuf out) throws IOException {
        ByteBuffer target = out.nioBuffer(0, bytes).slice();
        target.limit(0);
        for (int run = 0; run < positions.size() && !target.hasRemaining(); run++) {
            file.read(
                    (long) FileHeader.BYTES + positions.getInt(run),
                    target.limit(target.limit() + lengths.getInt(run)));
        }
        out.writerIndex(target.position());
    }

    /** Where the byte that is {@code offset} into the buffer lies in the replica. */
    int positionOf(int offset) {
        int run = 0;
        int rest = offset;
        while (rest >= lengths.getInt(run)) {
            rest -= lengths.getInt(run++);
        }
        return positions.getInt(run) + rest;
    }
}
