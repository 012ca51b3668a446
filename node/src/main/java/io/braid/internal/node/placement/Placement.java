package io.braid.internal.node.placement;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.Topology;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a real node's cores and their memory in place, and from then on moves the cores as their traffic asks. */
public final class Placement {
    private static final Logger LOG = LoggerFactory.getLogger(Placement.class);
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Below this cost, which is about a mebibyte a second between neighbours, no mapping is clearly better. */
    private static final double LEAST_COST = 16 << 20;

    private final @Nullable Pins pins;
    private final boolean adapts;
    private final Counter remappings;

    private Placement(@Nullable Pins pins, boolean adapts, MeterRegistry meters) {
        this.pins = pins;
        this.adapts = adapts;
        this.remappings = Counter.builder("braid.placement.remappings")
                .description("Times that cores were pinned to other CPUs")
                .register(meters);
        Gauge.builder(
                        "braid.placement.pinned.cores",
                        () -> pins == null ? 0 : pins.mapping().size())
                .description("Cores that are pinned to a CPU")
                .register(meters);
    }

    /** Must come before the cores are given work. {@code root} has {@code proc} and {@code sys}. */
    public static Placement start(Path root, boolean pin, boolean adapt, List<NettyLoop> cores, MeterRegistry meters) {
        LongAdder mappedBytes = new LongAdder();
        Gauge.builder("braid.placement.mapped.bytes", mappedBytes::sum)
                .description("Segment memory that cores have mapped themselves, beside the JVM's direct memory")
                .register(meters);
        try {
            Linux linux = Linux.load();
            Topology topology = Topology.read(root);
            List<MappedSlabs> slabs = cores.stream()
                    .map(core -> new MappedSlabs(linux, core.allocator(), mappedBytes))
                    .toList();
            Pins pins = new Pins(linux, topology.cpus(), cores, slabs);
            if (pin) {
                pinAtStart(pins, CpuChoice.of(topology, cores.size()));
            }
            if (PlatformDependent.hasUnsafe()) {
                IntStream.range(0, cores.size()).forEach(core -> cores.get(core).setSlabs(slabs.get(core)));
            }
            return new Placement(pins, adapt, meters);
        } catch (IOException e) {
            LOG.info("Placement is off, since {}.", e.getMessage());
            return new Placement(null, false, meters);
        }
    }

    /** Null unless connections and logs are to move between cores. */
    public @Nullable Adaptation adaptation() {
        return adapts ? Adaptation.USUAL : null;
    }

    /** {@code loop} is one that may block. */
    public void follow(Crossings crossings, Loop loop, MeterRegistry meters) {
        Sharing sharing = new Sharing(crossings);
        Gauge.builder("braid.placement.crossed.share", sharing::crossedShare)
                .description("The share of clients' bytes that crossed cores in the last second, from 0 to 1")
                .register(meters);
        loop.execute(() -> review(sharing, loop));
    }

    private static void pinAtStart(Pins pins, CpuChoice choice) throws IOException {
        if (choice.cpus().isEmpty()) {
            LOG.warn("The cores are not pinned, since {}.", choice.obstacle());
        } else {
            pins.pin(choice.cpus());
            LOG.info(
                    "The cores are pinned to CPUs {}.",
                    choice.cpus().stream().map(Cpu::id).toList());
        }
    }

    private void review(Sharing sharing, Loop loop) {
        sharing.endPeriod();
        if (adapts && pins != null && !pins.mapping().isEmpty()) {
            remap(pins, new Mapper(sharing.matrix()));
        }
        loop.schedule(PERIOD_NANOS, () -> review(sharing, loop));
    }

    private void remap(Pins held, Mapper mapper) {
        List<Cpu> better = mapper.cost(held.mapping()) < LEAST_COST ? held.mapping() : mapper.improve(held.mapping());
        if (!better.equals(held.mapping())) {
            try {
                held.pin(better);
                remappings.increment();
                LOG.info(
                        "The cores are now pinned to CPUs {}.",
                        better.stream().map(Cpu::id).toList());
            } catch (IOException e) {
                LOG.warn("The cores are no longer pinned, since {}.", e.getMessage());
            }
        }
    }
}
