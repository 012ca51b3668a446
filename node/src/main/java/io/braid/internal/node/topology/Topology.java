package io.braid.internal.node.topology;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * The machine, as far as this process may use it.
 *
 * @param cpus those of its CPU set, in {@link Cpu#TREE_ORDER}
 * @param quota how many CPUs' time its cgroup allows, if that is limited
 * @param hugePages whether memory can be had in transparent huge pages
 */
public record Topology(List<Cpu> cpus, OptionalDouble quota, List<Interrupt> interrupts, boolean hugePages) {
    /** An interrupt of a network card, and the CPUs that serve it. */
    public record Interrupt(int number, String card, Set<Integer> cpus) {}

    /** Reads {@code proc} and {@code sys} under {@code root}. Only the CPUs themselves must be listed there. */
    public static Topology read(Path root) throws IOException {
        SystemFiles files = new SystemFiles(root);
        return new Topology(
                new CpuReader(files).read(),
                QuotaReader.read(files),
                InterruptReader.read(files),
                files.text("sys/kernel/mm/transparent_hugepage/enabled")
                        .filter(modes -> !modes.contains("[never]"))
                        .isPresent());
    }

    /** Whether irqbalance runs where this process can see it. */
    public static boolean hasIrqbalance(Path root) {
        SystemFiles files = new SystemFiles(root);
        return files.names("proc", "\\d+").stream()
                .anyMatch(pid -> files.text("proc/" + pid + "/comm").orElse("").equals("irqbalance"));
    }

    public boolean servesInterrupts(Cpu cpu) {
        return interrupts.stream().anyMatch(interrupt -> interrupt.cpus.contains(cpu.id()));
    }

    /** How many threads can run all the time. */
    public int parallelism() {
        return (int) Math.min(cpus.size(), Math.ceil(quota.orElse(cpus.size())));
    }
}
