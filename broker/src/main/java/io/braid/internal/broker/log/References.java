package io.braid.internal.broker.log;

import io.braid.internal.broker.lane.Segment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a log that are not durable yet, as references to where they lie. Each has a number, counted from 0 in
 * the order appended. The ring reuses its slots, so an append allocates nothing.
 */
final class References {
    /** A chunk in its segment, or an entry in a buffer of its own that the reference holds. */
    static final class Reference {
        ByteBuf buffer = Unpooled.EMPTY_BUFFER;
        int index;
        int length;

        @Nullable
        Segment segment;

        long nextOffset;
    }

    private Reference[] ring = {new Reference()};
    private long first;
    private long end;
    private long bytes;

    /** The number of the oldest reference. */
    long first() {
        return first;
    }

    /** The number that the next reference will get. */
    long end() {
        return end;
    }

    long bytes() {
        return bytes;
    }

    Reference get(long number) {
        return ring[(int) (number & (ring.length - 1))];
    }

    /** Refers to the chunk of {@code length} bytes that {@code segment} ends with, and takes over its pin. */
    void addChunk(Segment segment, int length) {
        Reference reference = add(segment.buffer(), segment.end() - length, length);
        reference.segment = segment;
        reference.nextOffset = segment.nextOffset();
    }

    /** Takes over {@code entry}. */
    void addEntry(ByteBuf entry) {
        add(entry, entry.readerIndex(), entry.readableBytes());
    }

    /** The references before {@code number} are durable in that virtual segment: their lanes' readers may see them. */
    void confirmBefore(long number, long segmentId) {
        while (first < number) {
            Reference reference = get(first);
            if (reference.segment != null) {
                reference.segment.lane().confirm(reference.nextOffset, segmentId);
            }
            removeFirst();
        }
    }

    void discardAll() {
        while (first < end) {
            removeFirst();
        }
    }

    private Reference add(ByteBuf buffer, int index, int length) {
        if (end - first == ring.length) {
            grow();
        }
        Reference reference = get(end++);
        reference.buffer = buffer;
        reference.index = index;
        reference.length = length;
        bytes += length;
        return reference;
    }

    private void removeFirst() {
        Reference reference = get(first++);
        if (reference.segment != null) {
            reference.segment.unpin();
        } else {
            reference.buffer.release();
        }
        bytes -= reference.length;
        reference.segment = null;
        reference.buffer = Unpooled.EMPTY_BUFFER;
    }

    private void grow() {
        Reference[] larger = new Reference[2 * ring.length];
        for (long number = first; number < first + larger.length; number++) {
            larger[(int) (number & (larger.length - 1))] = number < end ? get(number) : new Reference();
        }
        ring = larger;
    }
}
