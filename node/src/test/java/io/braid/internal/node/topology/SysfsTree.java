package io.braid.internal.node.topology;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Writes the files of a machine that the tests do not have. CPUs are numbered as Linux does: first threads first. */
public record SysfsTree(Path root) {
    /** Each NUMA node has a cache of its own. */
    public SysfsTree machine(int sockets, int nodesPerSocket, int coresPerNode, int threads) {
        int cores = sockets * nodesPerSocket * coresPerNode;
        file("sys/devices/system/cpu/online", "0-" + (cores * threads - 1));
        for (int cpu = 0; cpu < cores * threads; cpu++) {
            int core = cpu % cores;
            int node = core / coresPerNode;
            String siblings = list(cores * threads, other -> other % cores == core);
            String neighbours = list(cores * threads, other -> other % cores / coresPerNode == node);
            String folder = "sys/devices/system/cpu/cpu" + cpu + "/";
            file(folder + "topology/physical_package_id", Integer.toString(node / nodesPerSocket));
            file(folder + "topology/thread_siblings_list", siblings);
            for (int index = 0; index < 4; index++) {
                file(folder + "cache/index" + index + "/level", Integer.toString(Math.max(1, index)));
                file(folder + "cache/index" + index + "/shared_cpu_list", index < 3 ? siblings : neighbours);
            }
            file("sys/devices/system/node/node" + node + "/cpulist", neighbours);
        }
        return this;
    }

    public SysfsTree allow(String cpus) {
        return file("proc/self/status", "Name:\tjava\nCpus_allowed:\tff\nCpus_allowed_list:\t" + cpus);
    }

    public SysfsTree interrupt(String card, int number, String cpus) {
        file("sys/class/net/" + card + "/device/msi_irqs/" + number, "msix");
        return file("proc/irq/" + number + "/smp_affinity_list", cpus);
    }

    public SysfsTree file(String name, String text) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), text + "\n");
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Topology read() throws IOException {
        return Topology.read(root);
    }

    private static String list(int cpus, IntPredicate member) {
        return CpuList.format(IntStream.range(0, cpus).filter(member).boxed().toList());
    }
}
