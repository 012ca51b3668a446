package io.braid.internal.node.topology;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * One hardware thread. The two caches and the physical core are each named by their lowest CPU.
 *
 * @param lastCache the largest cache
 * @param nearCache the second level
 */
public record Cpu(int id, int socket, int numaNode, int lastCache, int nearCache, int physicalCore) {
    /** From the sockets down to single CPUs. */
    public static final List<ToIntFunction<Cpu>> LEVELS =
            List.of(Cpu::socket, Cpu::numaNode, Cpu::lastCache, Cpu::nearCache, Cpu::physicalCore, Cpu::id);

    /** CPUs that share most are neighbours in it. */
    public static final Comparator<Cpu> TREE_ORDER = (one, other) -> {
        int level = one.partingLevel(other);
        return level == LEVELS.size()
                ? 0
                : Comparator.comparingInt(LEVELS.get(level)).compare(one, other);
    };

    /** Rough relative costs of passing a byte between CPUs that part at each level. */
    private static final int[] DISTANCES = {16, 10, 6, 3, 2, 1, 0};

    public int distanceTo(Cpu other) {
        return DISTANCES[partingLevel(other)];
    }

    /** The first of {@link #LEVELS} in which the two differ, or their number for the same CPU. */
    public int partingLevel(Cpu other) {
        int level = 0;
        while (level < LEVELS.size()
                && LEVELS.get(level).applyAsInt(this) == LEVELS.get(level).applyAsInt(other)) {
            level++;
        }
        return level;
    }
}
