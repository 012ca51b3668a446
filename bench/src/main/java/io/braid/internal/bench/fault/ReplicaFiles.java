package io.braid.internal.bench.fault;

import io.braid.internal.bench.cluster.BraidNode;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Lists and damages a node's replica files. The node may be running, and renaming or deleting them meanwhile. */
public final class ReplicaFiles {
    private static final int MOST_FILES = 6;

    interface Damage {
        void apply(Path file, Random random) throws IOException;
    }

    private ReplicaFiles() {}

    /** Returns the names of the few files that it hit: none, if the node has just dropped its last. */
    static List<String> damage(BraidNode node, Damage damage, Random random) throws IOException {
        List<File> files = list(node);
        Collections.shuffle(files, random);
        List<String> hit = new ArrayList<>();
        int wanted = 1 + random.nextInt(MOST_FILES);
        for (File file : files) {
            try {
                if (hit.size() < wanted && file.length() > 0) {
                    damage.apply(file.toPath(), random);
                    hit.add(file.getName());
                }
            } catch (NoSuchFileException gone) {
                // Another file takes its place.
            }
        }
        return hit;
    }

    static void flipByte(Path file, Random random) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            long position = (long) (random.nextDouble() * channel.size());
            ByteBuffer one = ByteBuffer.allocate(1);
            channel.read(one, position);
            channel.write(
                    one.put(0, (byte) (one.get(0) ^ random.nextInt(1, 256))).flip(), position);
        }
    }

    static void truncate(Path file, Random random) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate((long) (random.nextDouble() * channel.size()));
        }
    }

    public static List<File> list(BraidNode node) {
        File[] files = node.replicaFolder()
                .toFile()
                .listFiles((folder, name) -> name.endsWith(".open") || name.endsWith(".sealed"));
        List<File> sorted = new ArrayList<>(files == null ? List.of() : List.of(files));
        Collections.sort(sorted);
        return sorted;
    }
}
