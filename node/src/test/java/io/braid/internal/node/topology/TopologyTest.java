package io.braid.internal.node.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyTest {
    private SysfsTree tree;

    @BeforeEach
    void makeTree(@TempDir Path root) {
        tree = new SysfsTree(root);
    }

    @Test
    void hardwareThreadsAreNeighboursAndSocketsAreFarApart() throws IOException {
        List<Cpu> cpus = tree.machine(2, 1, 2, 2).read().cpus();

        assertThat(cpus).extracting(Cpu::id).containsExactly(0, 4, 1, 5, 2, 6, 3, 7);
        assertThat(cpus.get(7)).isEqualTo(new Cpu(7, 1, 1, 2, 3, 3));
        assertThat(cpus).extracting(cpus.get(0)::distanceTo).containsExactly(0, 1, 3, 3, 16, 16, 16, 16);
    }

    @Test
    void aContainerSeesItsCpuSetAndTheTightestQuotaAboveIt() throws IOException {
        Topology topology = tree.machine(1, 4, 2, 1)
                .allow("1-2,5,9")
                .file("proc/self/cgroup", "0::/pod/box")
                .file("sys/fs/cgroup/pod/box/cpu.max", "max 100000")
                .file("sys/fs/cgroup/pod/cpu.max", "150000 100000")
                .file("sys/fs/cgroup/cpu.max", "400000 100000")
                .read();

        assertThat(topology.cpus()).extracting(Cpu::id).containsExactly(1, 2, 5);
        assertThat(topology.cpus()).extracting(Cpu::numaNode).containsExactly(0, 1, 2);
        assertThat(topology.quota()).hasValue(1.5);
        assertThat(topology.parallelism()).isEqualTo(2);
    }

    @Test
    void theFirstVersionOfCgroupsHasAQuotaToo() throws IOException {
        tree.machine(1, 1, 4, 1)
                .file("proc/self/cgroup", "5:cpuset:/other\n3:cpu,cpuacct:/docker/unseen")
                .file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");

        assertThat(tree.file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1").read().quota())
                .isEmpty();
        assertThat(tree.file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000")
                        .read()
                        .quota())
                .hasValue(0.5);
    }

    @Test
    void interruptsAreThoseOfCardsThatAreUpWhereTheyTakeEffect() throws IOException {
        tree.machine(1, 1, 4, 1)
                .interrupt("eth0", 30, "0-3")
                .file("proc/irq/30/effective_affinity_list", "1")
                .interrupt("eth1", 31, "2")
                .file("sys/class/net/eth1/operstate", "down")
                .file("sys/devices/pci/virtio0/features", "")
                .file("sys/devices/pci/msi_irqs/32", "msix")
                .file("proc/irq/32/smp_affinity_list", "3")
                .file("sys/class/net/eth2/operstate", "up")
                .file("proc/77/comm", "irqbalance");
        Files.createSymbolicLink(
                tree.root().resolve("sys/class/net/eth2/device"), tree.root().resolve("sys/devices/pci/virtio0"));

        assertThat(tree.read().interrupts())
                .containsExactly(
                        new Topology.Interrupt(30, "eth0", Set.of(1)), new Topology.Interrupt(32, "eth2", Set.of(3)));
        assertThat(Topology.hasIrqbalance(tree.root())).isTrue();
    }

    @Test
    void aSandboxThatListsOnlyItsCpusHasThemAllAlike() throws IOException {
        assertThatThrownBy(tree::read).hasMessageContaining("/sys/devices/system/cpu/online");

        Topology topology = tree.file("sys/devices/system/cpu/online", "0-1").read();

        assertThat(topology.cpus()).containsExactly(new Cpu(0, 0, 0, 0, 0, 0), new Cpu(1, 0, 0, 1, 1, 1));
        assertThat(topology.hugePages()).isFalse();
    }

    @Test
    void anySetOfCpusIsReadAsWrittenAndOtherTextIsRefused() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            Set<Integer> cpus = random.ints(random.nextInt(40), 0, 48).boxed().collect(Collectors.toSet());
            assertThat(CpuList.parse(CpuList.format(cpus))).isEqualTo(cpus);
        }
        for (String text : List.of("3-1", "1,", "a", "0-9999", "-1", "99999999999")) {
            assertThatThrownBy(() -> CpuList.parse(text)).hasMessageContaining("no list of CPUs");
        }
    }
}
