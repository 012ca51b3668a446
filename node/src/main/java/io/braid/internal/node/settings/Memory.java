package io.braid.internal.node.settings;

import com.sun.management.OperatingSystemMXBean;
import io.braid.internal.protocol.Limits;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What a node's process may take, and its shares of that. */
public record Memory(long bytes) {
    static final long LEAST_BYTES = 512L << 20;

    /** A machine may run other things too, and the file cache wants the rest. */
    private static final long UNLIMITED_BYTES = 4L << 30;

    /** The JVM's own code and threads, and the smallest budgets. */
    private static final long LEAST_BESIDE_HEAP_BYTES = 352L << 20;

    /** A core takes a chunk of the largest size whatever its budgets, and may have three copies of it. */
    private static final long BYTES_PER_CORE = 256L << 20;

    /** For one of {@code nodes} that this machine or container runs. */
    public static Memory available(int nodes) {
        long usable =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return choose(usable, physicalBytes().orElse(usable), nodes);
    }

    /** The JVM reports a container's limit as the usable memory. */
    static Memory choose(long usableBytes, long physicalBytes, int nodes) {
        boolean ownContainer = nodes == 1 && usableBytes < physicalBytes;
        return new Memory(ownContainer ? usableBytes : Math.min(UNLIMITED_BYTES, usableBytes / nodes));
    }

    public Memory orLeast() {
        return new Memory(Math.max(LEAST_BYTES, bytes));
    }

    public long heapBytes() {
        return Math.min(bytes / 2, bytes - LEAST_BESIDE_HEAP_BYTES);
    }

    /** For each of a backup's two queues, which must hold the largest frame. */
    public long queueBytes() {
        return Math.max(2L * Limits.MAX_FRAME_BYTES, bytes / 16);
    }

    /** How many of that many processors get a core by default. */
    public int cores(int processors) {
        return (int) Math.min(Math.min(processors, Settings.MAX_CORES), bytes / BYTES_PER_CORE);
    }

    int connections() {
        return (int) Math.min(1_000_000, bytes >> 17);
    }

    long segmentBytes() {
        return bytes / 16;
    }

    /** For each of requests, read-ahead and responses. */
    long bufferBytes() {
        return bytes / 64;
    }

    private static Optional<Long> physicalBytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/meminfo"))) {
            return lines.filter(line -> line.startsWith("MemTotal:"))
                    .findFirst()
                    .map(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10);
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
