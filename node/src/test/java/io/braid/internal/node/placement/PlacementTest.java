package io.braid.internal.node.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.SysfsTree;
import io.braid.internal.node.topology.Topology;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.runtime.Slabs;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class PlacementTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final NettyLoop core = NettyLoop.forSockets("core", Throwable::printStackTrace);

    @TempDir
    Path root;

    @AfterEach
    void stop() {
        core.close();
    }

    @Test
    void aCoreIsPinnedAndAnswersFromAnAlignedMappingThatItGivesBack() throws IOException {
        Cpu chosen = CpuChoice.of(Topology.read(Path.of("/")), 1).cpus().get(0);

        Placement placement = Placement.start(Path.of("/"), true, true, List.of(core), meters);

        assertThat(placement.adaptation()).isNotNull();
        assertThat(cpusOfCore()).isEqualTo(Integer.toString(chosen.id()));
        assumeTrue(PlatformDependent.hasUnsafe());
        ByteBuf slab = core.slabs().allocate(Slabs.PREFERRED_BYTES);
        assertThat(slab.memoryAddress() % Slabs.PREFERRED_BYTES).isZero();
        assertThat(slab.setLong(slab.capacity() - Long.BYTES, 7).getLong(slab.capacity() - Long.BYTES))
                .isEqualTo(7);
        assertThat(gauge("mapped.bytes")).isEqualTo(Slabs.PREFERRED_BYTES);
        slab.release();
        assertThat(gauge("mapped.bytes")).isZero();
    }

    @Test
    void aSlabIsNotNearOnceItsCoreIsOnAnotherNumaNode() throws IOException {
        assumeTrue(PlatformDependent.hasUnsafe());
        MappedSlabs slabs = new MappedSlabs(Linux.load(), core.allocator(), new LongAdder());
        ByteBuf slab = slabs.allocate(Slabs.PREFERRED_BYTES);
        assertThat(slabs.isNear(slab)).isTrue();

        slabs.moveTo(new Cpu(8, 1, 1, 8, 8, 8));

        assertThat(slabs.isNear(slab)).isFalse();
        slab.release();
    }

    @Test
    void withoutATopologyOrWithCpusThatTheSystemRefusesItIsAllOff() {
        String before = cpusOfCore();

        assertThat(Placement.start(root, true, true, List.of(core), meters).adaptation())
                .isNull();
        new SysfsTree(root).file("sys/devices/system/cpu/online", "8190");
        assertThat(Placement.start(root, true, true, List.of(core), meters).adaptation())
                .isNull();

        assertThat(cpusOfCore()).isEqualTo(before);
        assertThat(gauge("pinned.cores")).isZero();
    }

    private double gauge(String name) {
        return meters.get("braid.placement." + name).gauge().value();
    }

    private String cpusOfCore() {
        return CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                return Files.readString(Path.of("/proc/thread-self/status"));
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        },
                        core)
                .join()
                .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
    }
}
