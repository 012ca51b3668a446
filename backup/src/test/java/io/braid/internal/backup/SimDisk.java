package io.braid.internal.backup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A folder in memory, with the faults of a real one. Killing a process loses nothing, as the operating system holds
 * what was written; {@link #losePower} loses whatever was not synced, or some of it. It belongs to one thread.
 */
public final class SimDisk implements Disk {
    /** Takes one name from the file, gives it another, or both. */
    private record Naming(String from, String to, SimFile file) {}

    private final Map<String, SimFile> files = new TreeMap<>();
    private final Map<String, SimFile> storedFiles = new TreeMap<>();
    private final List<Naming> unsyncedNames = new ArrayList<>();
    private final List<SimFile> unreadable = new ArrayList<>();
    private final Map<SimFile, Integer> firstBadBytes = new HashMap<>();
    private final List<String> evicted = new ArrayList<>();
    private Runnable afterChange = () -> {};
    private long capacityBytes = 100L << 30;
    private boolean full;
    private boolean failNextSync;
    private int syncs;
    private int reads;
    private int writes;
    private int openHandles;

    /** The process that used the disk must have been killed. */
    public void losePower(Random random) {
        for (Naming naming : unsyncedNames) {
            if (random.nextBoolean()) {
                apply(naming, storedFiles);
            }
        }
        unsyncedNames.clear();
        files.clear();
        files.putAll(storedFiles);
        files.values().forEach(file -> file.losePower(random));
    }

    public void flipBit(String name, long position, int bit) {
        files.get(name).flipBit(Math.toIntExact(position), bit);
    }

    /** Flips any bit of any file whose name is {@code eligible}. Returns that name, or null when there is none. */
    public String flipBit(Random random, Predicate<String> eligible) {
        List<String> names = list().stream()
                .filter(eligible.and(name -> files.get(name).size() > 0))
                .toList();
        if (names.isEmpty()) {
            return null;
        }
        String name = names.get(random.nextInt(names.size()));
        flipBit(name, random.nextInt(files.get(name).size()), random.nextInt(Byte.SIZE));
        return name;
    }

    /** Opening and reading the file that has this name now will fail. */
    public void makeUnreadable(String name) {
        unreadable.add(files.get(name));
    }

    /** Reads that reach {@code position} in the file that has this name now will fail, as at a bad sector. */
    public void makeUnreadableFrom(String name, int position) {
        firstBadBytes.put(files.get(name), position);
    }

    /** The next sync of a file fails. As on Linux, a second one would succeed without storing those changes. */
    public void failNextSync() {
        failNextSync = true;
    }

    /** While the disk is full, a write that would grow a file stores half of its bytes and fails. */
    public void setFull(boolean isFull) {
        full = isFull;
    }

    /** A write that would take the files past this fails as on a {@link #setFull full} disk. */
    public void setCapacity(long bytes) {
        capacityBytes = bytes;
    }

    public long usedBytes() {
        return files.values().stream().mapToLong(SimFile::size).sum();
    }

    /** Runs {@code hook} after each call that changes anything. With {@link #copy}, that finds every crash point. */
    public void afterChange(Runnable hook) {
        afterChange = hook;
    }

    /** The same files, with the same changes unsynced. */
    public SimDisk copy() {
        SimDisk copy = new SimDisk();
        copy.capacityBytes = capacityBytes;
        Map<SimFile, SimFile> copies = new IdentityHashMap<>();
        UnaryOperator<SimFile> copyOf = file -> copies.computeIfAbsent(file, SimFile::copy);
        files.forEach((name, file) -> copy.files.put(name, copyOf.apply(file)));
        storedFiles.forEach((name, file) -> copy.storedFiles.put(name, copyOf.apply(file)));
        unsyncedNames.forEach(it -> copy.unsyncedNames.add(new Naming(it.from, it.to, copyOf.apply(it.file))));
        return copy;
    }

    public long unsyncedBytes() {
        return files.values().stream().mapToLong(SimFile::unsyncedBytes).sum();
    }

    /** Of syncs, reads and writes. */
    public void resetCounts() {
        syncs = 0;
        reads = 0;
        writes = 0;
    }

    /** How many syncs of files were tried. */
    public int syncs() {
        return syncs;
    }

    public int reads() {
        return reads;
    }

    public int writes() {
        return writes;
    }

    /** Includes those that a killed process left. */
    public int openHandles() {
        return openHandles;
    }

    @Override
    public List<String> list() {
        return List.copyOf(files.keySet());
    }

    @Override
    public DiskFile create(String name) throws IOException {
        if (!files.containsKey(name)) {
            change(new Naming(null, name, new SimFile()));
            return open(name);
        }
        DiskFile file = open(name);
        file.truncate(0);
        return file;
    }

    @Override
    public DiskFile open(String name) throws IOException {
        return new Handle(readable(find(name)));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        change(new Naming(from, to, find(from)));
    }

    @Override
    public void delete(String name) {
        if (files.containsKey(name)) {
            change(new Naming(name, null, files.get(name)));
        }
    }

    @Override
    public void evict(String name, long bytes) {
        evicted.add(name);
    }

    /** The files that have been evicted, in that order. */
    public List<String> evicted() {
        return evicted;
    }

    @Override
    public void syncDirectory() {
        unsyncedNames.forEach(naming -> apply(naming, storedFiles));
        unsyncedNames.clear();
        afterChange.run();
    }

    @Override
    public long freeBytes() {
        return full ? 0 : Math.max(0, capacityBytes - usedBytes());
    }

    @Override
    public long capacityBytes() {
        return capacityBytes;
    }

    @Override
    public String toString() {
        return "a simulated disk";
    }

    private SimFile find(String name) throws NoSuchFileException {
        SimFile file = files.get(name);
        if (file == null) {
            throw new NoSuchFileException(name);
        }
        return file;
    }

    private SimFile readable(SimFile file) throws IOException {
        if (unreadable.contains(file)) {
            throw new IOException("Input/output error");
        }
        return file;
    }

    private void change(Naming naming) {
        apply(naming, files);
        unsyncedNames.add(naming);
        afterChange.run();
    }

    private static void apply(Naming naming, Map<String, SimFile> directory) {
        if (naming.from != null) {
            directory.remove(naming.from, naming.file);
        }
        if (naming.to != null) {
            directory.put(naming.to, naming.file);
        }
    }

    private final class Handle implements DiskFile {
        private SimFile file;

        Handle(SimFile file) {
            this.file = file;
            openHandles++;
        }

        @Override
        public long size() throws IOException {
            return file().size();
        }

        @Override
        public int read(long position, ByteBuffer target) throws IOException {
            reads++;
            if (position + target.remaining() > firstBadBytes.getOrDefault(file(), Integer.MAX_VALUE)) {
                throw new IOException("Input/output error");
            }
            return readable(file()).read(position, target);
        }

        @Override
        public void write(long position, ByteBuffer... parts) throws IOException {
            writes++;
            ByteBuffer bytes = ByteBuffer.allocate(
                    Stream.of(parts).mapToInt(ByteBuffer::remaining).sum());
            Stream.of(parts).forEach(bytes::put);
            boolean fits = position + bytes.capacity() <= size() + freeBytes();
            file().write(Math.toIntExact(position), Arrays.copyOf(bytes.array(), bytes.capacity() / (fits ? 1 : 2)));
            afterChange.run();
            if (!fits) {
                throw new IOException("No space left on device");
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            file().truncate(Math.toIntExact(size));
            afterChange.run();
        }

        @Override
        public void sync() throws IOException {
            syncs++;
            if (failNextSync) {
                failNextSync = false;
                file().forgetUnsynced();
                throw new IOException("Input/output error");
            }
            file().sync();
            afterChange.run();
        }

        @Override
        public void close() {
            if (file != null) {
                file = null;
                openHandles--;
            }
        }

        private SimFile file() throws ClosedChannelException {
            if (file == null) {
                throw new ClosedChannelException();
            }
            return file;
        }
    }
}
