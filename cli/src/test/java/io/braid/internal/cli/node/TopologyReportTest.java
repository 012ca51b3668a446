package io.braid.internal.cli.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.Topology;
import io.braid.internal.node.view.Json;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopologyReportTest {
    private final Topology topology = new Topology(
            IntStream.range(0, 4).mapToObj(id -> new Cpu(id, 0, 0, 0, id, id)).toList(),
            OptionalDouble.empty(),
            List.of(new Topology.Interrupt(30, "eth0", Set.of(0)), new Topology.Interrupt(31, "eth0", Set.of(1))),
            true);

    @Test
    void itAdvisesMovingOnlyTheInterruptsThatDisturbACore() {
        assertThat(report("3").text())
                .contains("4 CPUs (0-3)", "pinned as the last column shows")
                .contains("for irq in 30; do echo 1 > /proc/irq/$irq/smp_affinity_list; done")
                .contains("IRQBALANCE_BANNED_CPULIST=0,2-3.");
        assertThat(report("2").text()).doesNotContain("smp_affinity_list");
        assertThat(report("5").text()).contains("could not pin them");
    }

    @Test
    void itSaysWhenTheMemoryServesFewerCoresThanThereAreCpus() {
        assertThat(new TopologyReport(topology, false, NodeSettings.from(Map.of("memory", "768MiB"))).text())
                .contains("memory serves 3 cores");
        assertThat(new TopologyReport(topology, false, NodeSettings.from(Map.of("memory", "1GiB"))).text())
                .doesNotContain("memory serves");
    }

    @Test
    void theJsonListsTheUsableCpusAndTheChosenOnes() {
        assertThat(Json.format(report("2").json()).replaceAll("\\s", ""))
                .startsWith("{\"cpus\":[0,1,2,3],\"quota\":null")
                .contains("\"placement\":{\"cores\":2,\"cpus\":[2,3],\"pinned\":true");
    }

    private TopologyReport report(String cores) {
        return new TopologyReport(
                topology, true, NodeSettings.from(Map.of("node.cores", cores, "placement.pin", "true")));
    }
}
