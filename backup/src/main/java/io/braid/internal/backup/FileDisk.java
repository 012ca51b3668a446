package io.braid.internal.backup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A real folder. A thread that uses it must never be interrupted: that would close the file for every thread. */
public final class FileDisk implements Disk {
    private final Path folder;
    private final boolean writable;

    /** @param folder must exist, with its own name synced */
    public FileDisk(Path folder) {
        this(folder, true);
    }

    private FileDisk(Path folder, boolean writable) {
        this.folder = folder.toAbsolutePath();
        this.writable = writable;
    }

    /** Opens files for reading only, which is all that an {@link Inspection} needs. */
    public static FileDisk readOnly(Path folder) {
        return new FileDisk(folder, false);
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Override
    public DiskFile create(String name) throws IOException {
        return open(name, Set.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING));
    }

    @Override
    public DiskFile open(String name) throws IOException {
        return open(name, Set.of());
    }

    @Override
    public long size(String name) throws IOException {
        return Files.size(folder.resolve(name));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void evict(String name, long bytes) {
        FileCache.evict(folder.resolve(name), bytes);
    }

    @Override
    public void syncDirectory() throws IOException {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public long freeBytes() throws IOException {
        return Files.getFileStore(folder).getUsableSpace();
    }

    @Override
    public long capacityBytes() throws IOException {
        return Files.getFileStore(folder).getTotalSpace();
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    private DiskFile open(String name, Set<OpenOption> extraOptions) throws IOException {
        Set<OpenOption> options = new HashSet<>(extraOptions);
        options.add(StandardOpenOption.READ);
        if (writable) {
            options.add(StandardOpenOption.WRITE);
        }
        return new ChannelFile(FileChannel.open(folder.resolve(name), options));
    }

    private record ChannelFile(FileChannel channel) implements DiskFile {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public int read(long position, ByteBuffer target) throws IOException {
            int total = 0;
            while (target.hasRemaining()) {
                int read = channel.read(target, position + total);
                if (read < 0) {
                    break;
                }
                total += read;
            }
            return total;
        }

        @Override
        public void write(long position, ByteBuffer... parts) throws IOException {
            if (parts.length == 1) {
                for (long next = position; parts[0].hasRemaining(); ) {
                    next += channel.write(parts[0], next);
                }
                return;
            }
            // Java has no gathering write that takes a position.
            channel.position(position);
            for (int first = 0; first < parts.length; first++) {
                while (parts[first].hasRemaining()) {
                    channel.write(parts, first, parts.length - first);
                }
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            channel.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
