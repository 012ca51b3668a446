package io.braid.internal.node.released;

import io.braid.client.Compression;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names the kinds of file and entry that a data folder has. */
final class StoredKinds {
    private static final int REPLICA_HEADER_BYTES = 16;
    private static final int FOOTER_LENGTH_FROM_END = 12;
    private static final int CODEC_BYTE = Chunk.ENVELOPE_BYTES + 22;

    private StoredKinds() {}

    /** All that today's code can write. */
    static Set<String> all() {
        Set<String> kinds = new TreeSet<>(List.of(".open", ".sealed", ".fence", ".marker", "snapshot"));
        IntStream.rangeClosed(Entry.CHUNK, Entry.CONSUMER_GROUP).forEach(type -> kinds.add("entry " + type));
        IntStream.range(0, Compression.values().length).forEach(codec -> kinds.add("codec " + codec));
        Stream.of(GroupChange.Kind.values()).forEach(kind -> kinds.add(kind.name()));
        return kinds;
    }

    static Set<String> in(Path folder) throws IOException {
        Set<String> kinds = new TreeSet<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = file.getFileName().toString();
                String ending = name.substring(Math.max(0, name.lastIndexOf('.')));
                kinds.add(name.startsWith("snapshot") ? "snapshot" : ending);
                if (ending.equals(".open") || ending.equals(".sealed")) {
                    addEntries(Unpooled.wrappedBuffer(Files.readAllBytes(file)), ending.equals(".sealed"), kinds);
                }
            }
        }
        return kinds;
    }

    private static void addEntries(ByteBuf file, boolean sealed, Set<String> kinds) {
        int end =
                sealed ? REPLICA_HEADER_BYTES + file.getInt(file.capacity() - FOOTER_LENGTH_FROM_END) : file.capacity();
        for (int entry = REPLICA_HEADER_BYTES; entry < end; entry += Entry.length(file, entry)) {
            kinds.add("entry " + Entry.type(file, entry));
            if (Entry.type(file, entry) == Entry.CHUNK) {
                kinds.add("codec " + (file.getByte(entry + CODEC_BYTE) & 7));
            } else if (Entry.type(file, entry) == Entry.CONSUMER_GROUP) {
                kinds.add(GroupChange.read(file, entry).kind().name());
            }
        }
    }
}
