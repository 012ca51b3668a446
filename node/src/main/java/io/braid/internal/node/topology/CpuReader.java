package io.braid.internal.node.topology;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the CPUs of this process's CPU set, and what each shares with others. */
record CpuReader(SystemFiles files) {
    private static final String CPUS = "sys/devices/system/cpu/";
    private static final String NUMA_NODES = "sys/devices/system/node/";
    private static final Pattern ALLOWED = Pattern.compile("(?m)^Cpus_allowed_list:\\s*(\\S+)");

    List<Cpu> read() throws IOException {
        NavigableSet<Integer> usable = files.cpus(CPUS + "online");
        Matcher allowed = ALLOWED.matcher(files.text("proc/self/status").orElse(""));
        if (allowed.find()) {
            usable.retainAll(CpuList.parse(allowed.group(1)));
        }
        if (usable.isEmpty()) {
            throw new IOException("/" + CPUS + "online cannot be read, or has none of this process's CPUs");
        }
        Map<Integer, Integer> numaNodes = new HashMap<>();
        for (String name : files.names(NUMA_NODES, "node\\d{1,4}")) {
            int node = Integer.parseInt(name.substring("node".length()));
            files.cpus(NUMA_NODES + name + "/cpulist").forEach(cpu -> numaNodes.put(cpu, node));
        }
        List<Cpu> cpus = new ArrayList<>();
        for (int id : usable) {
            cpus.add(read(id, numaNodes.getOrDefault(id, 0)));
        }
        cpus.sort(Cpu.TREE_ORDER);
        return List.copyOf(cpus);
    }

    private Cpu read(int id, int numaNode) throws IOException {
        String folder = CPUS + "cpu" + id + "/";
        int physicalCore = lowest(folder + "topology/thread_siblings_list", id);
        NavigableMap<Integer, Integer> cacheByLevel = new TreeMap<>(Map.of(1, physicalCore));
        for (String index : files.names(folder + "cache", "index\\d+")) {
            String cache = folder + "cache/" + index + "/";
            cacheByLevel.put(files.number(cache + "level", 1), lowest(cache + "shared_cpu_list", physicalCore));
        }
        return new Cpu(
                id,
                files.number(folder + "topology/physical_package_id", 0),
                numaNode,
                cacheByLevel.lastEntry().getValue(),
                cacheByLevel.getOrDefault(2, physicalCore),
                physicalCore);
    }

    private int lowest(String file, int otherwise) throws IOException {
        NavigableSet<Integer> cpus = files.cpus(file);
        return cpus.isEmpty() ? otherwise : cpus.first();
    }
}
