package io.braid.internal.node.placement;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds a node's cores to their CPUs. It waits for them, and so is never used on one. */
final class Pins {
    private static final int PATIENCE_SECONDS = 30;

    private final Linux linux;
    private final List<Cpu> usable;
    private final List<? extends Loop> cores;
    private final List<MappedSlabs> slabs;
    private volatile List<Cpu> mapping = List.of();

    Pins(Linux linux, List<Cpu> usable, List<? extends Loop> cores, List<MappedSlabs> slabs) {
        this.linux = linux;
        this.usable = usable;
        this.cores = cores;
        this.slabs = slabs;
    }

    /** Each core's CPU, or none. For any thread. */
    List<Cpu> mapping() {
        return mapping;
    }

    /** If one core cannot be pinned, all are set free. */
    void pin(List<Cpu> cpus) throws IOException {
        IOException refusal = onEachCore(core -> {
            linux.confineTo(List.of(cpus.get(core)));
            slabs.get(core).moveTo(cpus.get(core));
        });
        mapping = refusal == null ? cpus : List.of();
        if (refusal != null) {
            onEachCore(core -> linux.confineTo(usable));
            throw refusal;
        }
    }

    private interface Step {
        void take(int core) throws IOException;
    }

    private @Nullable IOException onEachCore(Step step) {
        AtomicReference<@Nullable IOException> refusal = new AtomicReference<>();
        CountDownLatch done = new CountDownLatch(cores.size());
        IntStream.range(0, cores.size())
                .forEach(core -> cores.get(core).execute(() -> {
                    try {
                        step.take(core);
                    } catch (IOException e) {
                        refusal.set(e);
                    }
                    done.countDown();
                }));
        try {
            return done.await(PATIENCE_SECONDS, TimeUnit.SECONDS) ? refusal.get() : new IOException("a core is stuck");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new IOException("the node is stopping", e);
        }
    }
}
