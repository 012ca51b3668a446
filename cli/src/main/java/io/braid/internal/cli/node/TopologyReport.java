package io.braid.internal.cli.node;

import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.format.Words;
import io.braid.internal.node.placement.CpuChoice;
import io.braid.internal.node.settings.Memory;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.CpuList;
import io.braid.internal.node.topology.Topology;
import io.braid.internal.node.view.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What {@code braid topology} prints. */
final class TopologyReport {
    private final Topology topology;
    private final boolean irqbalance;
    private final NodeSettings settings;
    private final CpuChoice choice;

    TopologyReport(Topology topology, boolean irqbalance, NodeSettings settings) {
        this.topology = topology;
        this.irqbalance = irqbalance;
        this.settings = settings;
        this.choice = CpuChoice.of(topology, settings.cores());
    }

    Json json() {
        return new Json()
                .with("cpus", ids(topology.cpus()).stream().sorted().toList())
                .with("quota", topology.quota().isPresent() ? topology.quota().getAsDouble() : null)
                .with("huge_pages", topology.hugePages())
                .with("irqbalance", irqbalance)
                .with("layout", topology.cpus().stream().map(this::json).toList())
                .with(
                        "placement",
                        new Json()
                                .with("cores", settings.cores())
                                .with("cpus", ids(choice.cpus()))
                                .with(
                                        "pinned",
                                        settings.pinsCores() && !choice.cpus().isEmpty())
                                .with("adaptive", settings.adaptsPlacement()))
                .with("advice", advice());
    }

    String text() {
        Table table = new Table()
                .row("CPU", "SOCKET", "NUMA NODE", "LAST CACHE", "L2", "PHYSICAL CORE", "INTERRUPTS", "BRAID CORE");
        for (Cpu cpu : topology.cpus()) {
            int core = choice.cpus().indexOf(cpu);
            table.row(
                    cpu.id(),
                    cpu.socket(),
                    cpu.numaNode(),
                    cpu.lastCache(),
                    cpu.nearCache(),
                    cpu.physicalCore(),
                    interruptsOf(cpu).isEmpty() ? "-" : interruptsOf(cpu).size(),
                    core < 0 ? "-" : core);
        }
        return "This process may use " + Words.count(topology.cpus().size(), "CPU") + " ("
                + CpuList.format(ids(topology.cpus())) + ")"
                + (topology.quota().isPresent()
                        ? String.format(
                                Locale.ROOT,
                                ", with a quota of %.2f",
                                topology.quota().getAsDouble())
                        : "")
                + ". Huge pages are " + (topology.hugePages() ? "on" : "off") + ".\n\n" + table
                + "\n\nA node would run " + Words.count(settings.cores(), "core") + pinning()
                + (advice().isEmpty() ? "" : "\n\nAdvice:\n  " + String.join("\n  ", advice()));
    }

    private String pinning() {
        if (choice.cpus().isEmpty()) {
            return ", and could not pin them: " + choice.obstacle() + ".";
        }
        return settings.pinsCores()
                ? ", pinned as the last column shows."
                : ", unpinned. With placement.pin=true it would pin them as the last column shows.";
    }

    private List<String> advice() {
        List<String> advice = new ArrayList<>();
        List<Integer> taken = ids(choice.cpus());
        List<Integer> spare =
                ids(topology.cpus()).stream().filter(id -> !taken.contains(id)).toList();
        String disturbing = topology.interrupts().stream()
                .filter(interrupt -> !Collections.disjoint(interrupt.cpus(), taken))
                .map(interrupt -> Integer.toString(interrupt.number()))
                .collect(Collectors.joining(" "));
        if (!disturbing.isEmpty() && spare.isEmpty()) {
            advice.add(
                    "Network interrupts share CPUs with cores. With many CPUs, lower node.cores to leave them some.");
        } else if (!disturbing.isEmpty()) {
            advice.add("Move the network's interrupts off the cores' CPUs, as root: for irq in " + disturbing
                    + "; do echo " + CpuList.format(spare) + " > /proc/irq/$irq/smp_affinity_list; done");
        }
        if (irqbalance && !taken.isEmpty()) {
            advice.add("irqbalance may move interrupts onto pinned cores. Stop it"
                    + (spare.isEmpty() ? "." : ", or set IRQBALANCE_BANNED_CPULIST=" + CpuList.format(taken) + "."));
        }
        if (topology.parallelism() < topology.cpus().size()) {
            advice.add("The quota is less than the CPUs, so others probably share them. Pin only within a CPU set.");
        }
        int served = settings.memory().cores(topology.parallelism());
        if (served < new Memory(Long.MAX_VALUE).cores(topology.parallelism())) {
            advice.add("The node's memory serves " + served + " cores. To use more CPUs, raise the setting memory.");
        }
        if (!topology.hugePages()) {
            advice.add("For huge pages, write madvise to /sys/kernel/mm/transparent_hugepage/enabled.");
        }
        return advice;
    }

    private Json json(Cpu cpu) {
        return new Json()
                .with("cpu", cpu.id())
                .with("socket", cpu.socket())
                .with("numa_node", cpu.numaNode())
                .with("last_cache", cpu.lastCache())
                .with("l2_cache", cpu.nearCache())
                .with("physical_core", cpu.physicalCore())
                .with("interrupts", interruptsOf(cpu));
    }

    private List<Integer> interruptsOf(Cpu cpu) {
        return topology.interrupts().stream()
                .filter(interrupt -> interrupt.cpus().contains(cpu.id()))
                .map(Topology.Interrupt::number)
                .toList();
    }

    private static List<Integer> ids(List<Cpu> cpus) {
        return cpus.stream().map(Cpu::id).toList();
    }
}
