package io.braid.internal.node.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.SysfsTree;
import io.braid.internal.node.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuChoiceTest {
    @TempDir
    Path root;

    @Test
    void coresTakeWholePhysicalCoresThenSecondThreadsAndOnlyThenTheCpusOfInterrupts() throws IOException {
        Topology topology = new SysfsTree(root)
                .machine(2, 1, 2, 2)
                .interrupt("eth0", 30, "0,4")
                .read();

        assertThat(CpuChoice.of(topology, 3).cpus()).extracting(Cpu::id).containsExactly(1, 2, 3);
        assertThat(CpuChoice.of(topology, 6).cpus()).extracting(Cpu::id).containsExactly(1, 5, 2, 6, 3, 7);
        assertThat(CpuChoice.of(topology, 7).cpus()).extracting(Cpu::id).contains(0);
    }

    @Test
    void moreCoresThanTheQuotaAllowsAreNotPinned() throws IOException {
        Topology topology = new SysfsTree(root)
                .machine(1, 1, 8, 1)
                .file("proc/self/cgroup", "0::/")
                .file("sys/fs/cgroup/cpu.max", "200000 100000")
                .read();

        assertThat(CpuChoice.of(topology, 3))
                .isEqualTo(new CpuChoice(List.of(), "node.cores is 3, and the process's CPUs allow 2"));
    }
}
