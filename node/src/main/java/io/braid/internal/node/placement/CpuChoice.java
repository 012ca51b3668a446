package io.braid.internal.node.placement;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.Topology;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The CPUs that a node's cores are pinned to at its start.
 *
 * @param cpus one for each core, or none
 * @param obstacle why there are none, or else empty
 */
public record CpuChoice(List<Cpu> cpus, String obstacle) {
    /** It prefers CPUs without a network card's interrupts, then whole physical cores, and then close ones. */
    public static CpuChoice of(Topology topology, int cores) {
        if (cores > topology.parallelism()) {
            return new CpuChoice(
                    List.of(), "node.cores is " + cores + ", and the process's CPUs allow " + topology.parallelism());
        }
        Map<Integer, Integer> threadsSeen = new HashMap<>();
        Map<Cpu, Integer> threadRank = new HashMap<>();
        List<Cpu> quietFirst = topology.cpus().stream()
                .sorted(Comparator.comparing(topology::servesInterrupts))
                .toList();
        quietFirst.forEach(cpu -> threadRank.put(cpu, threadsSeen.merge(cpu.physicalCore(), 1, Integer::sum)));
        return new CpuChoice(
                quietFirst.stream()
                        .sorted(Comparator.comparing(topology::servesInterrupts)
                                .thenComparingInt(cpu -> threadRank.getOrDefault(cpu, 0)))
                        .limit(cores)
                        .sorted(Cpu.TREE_ORDER)
                        .toList(),
                "");
    }
}
