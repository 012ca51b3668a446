package io.braid.internal.node.topology;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the interrupts of the network cards that are not down. */
final class InterruptReader {
    private static final String CARDS = "sys/class/net/";
    private static final String NUMBER = "\\d{1,9}";

    private InterruptReader() {}

    static List<Topology.Interrupt> read(SystemFiles files) throws IOException {
        List<Topology.Interrupt> interrupts = new ArrayList<>();
        for (String card : files.names(CARDS, ".+")) {
            if (files.text(CARDS + card + "/operstate").orElse("").equals("down")) {
                continue;
            }
            for (String number : numbers(files, CARDS + card + "/device/")) {
                Set<Integer> cpus = files.cpus("proc/irq/" + number + "/effective_affinity_list");
                cpus = cpus.isEmpty() ? files.cpus("proc/irq/" + number + "/smp_affinity_list") : cpus;
                if (!cpus.isEmpty()) {
                    interrupts.add(new Topology.Interrupt(Integer.parseInt(number), card, cpus));
                }
            }
        }
        interrupts.sort(Comparator.comparingInt(Topology.Interrupt::number));
        return List.copyOf(interrupts);
    }

    /** A virtio card's interrupts belong to the PCI device above it, and an old card has just one. */
    private static List<String> numbers(SystemFiles files, String device) {
        return Stream.of(
                        files.names(device + "msi_irqs", NUMBER),
                        files.text(device + "irq").filter(text -> text.matches(NUMBER)).stream()
                                .toList(),
                        files.names(device + "../msi_irqs", NUMBER))
                .filter(numbers -> !numbers.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
