package io.braid.internal.backup;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A simulated file's contents: what a reader sees, what is on the device, and the changes between the two. */
final class SimFile {
    /** A write, or without bytes a truncation. */
    private record Change(int position, byte[] bytes) {}

    private ByteBuf cached = Unpooled.buffer();
    private final ByteBuf stored = Unpooled.buffer();
    private final List<Change> unsynced = new ArrayList<>();

    int size() {
        return cached.writerIndex();
    }

    long unsyncedBytes() {
        return unsynced.stream()
                .mapToLong(change -> change.bytes == null ? 0 : change.bytes.length)
                .sum();
    }

    int read(long position, ByteBuffer target) {
        int length = (int) Math.max(0, Math.min(target.remaining(), size() - position));
        if (length > 0) {
            target.put(cached.nioBuffer((int) position, length));
        }
        return length;
    }

    void write(int position, byte[] bytes) {
        change(new Change(position, bytes));
    }

    void truncate(int size) {
        change(new Change(size, null));
    }

    void sync() {
        unsynced.forEach(change -> apply(change, stored));
        unsynced.clear();
    }

    /** As Linux after a failed sync: readers still see the changes, but they will never reach the device. */
    void forgetUnsynced() {
        unsynced.clear();
    }

    /** Keeps none of the unsynced changes, or the earliest, or any; and of the last write kept, perhaps a part. */
    void losePower(Random random) {
        int reached = random.nextBoolean() ? random.nextInt(unsynced.size() + 1) : 0;
        boolean inOrder = random.nextBoolean();
        for (int i = 0; i < reached; i++) {
            Change change = unsynced.get(i);
            if (inOrder || random.nextBoolean()) {
                apply(i == reached - 1 && change.bytes != null ? tear(change, random) : change, stored);
            }
        }
        unsynced.clear();
        cached = stored.copy();
    }

    void flipBit(int position, int bit) {
        for (ByteBuf image : List.of(cached, stored)) {
            if (position < image.writerIndex()) {
                image.setByte(position, image.getByte(position) ^ (1 << bit));
            }
        }
        unsynced.replaceAll(change -> {
            int index = position - change.position;
            if (change.bytes == null || index < 0 || index >= change.bytes.length) {
                return change;
            }
            byte[] flipped = change.bytes.clone();
            flipped[index] ^= (byte) (1 << bit);
            return new Change(change.position, flipped);
        });
    }

    SimFile copy() {
        SimFile copy = new SimFile();
        copy.cached = cached.copy();
        copy.stored.writeBytes(stored, 0, stored.writerIndex());
        copy.unsynced.addAll(unsynced);
        return copy;
    }

    private void change(Change change) {
        apply(change, cached);
        unsynced.add(change);
    }

    /** The file may end at the tear, or have its full size with zeros after it. */
    private static Change tear(Change write, Random random) {
        byte[] kept = Arrays.copyOf(write.bytes, random.nextInt(write.bytes.length + 1));
        return new Change(write.position, random.nextBoolean() ? kept : Arrays.copyOf(kept, write.bytes.length));
    }

    private static void apply(Change change, ByteBuf image) {
        if (change.bytes == null) {
            image.writerIndex(Math.min(image.writerIndex(), change.position));
        } else {
            image.writeZero(Math.max(0, change.position + change.bytes.length - image.writerIndex()));
            image.setBytes(change.position, change.bytes);
        }
    }
}
