package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.runtime.Loop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A started backup on real threads and files. */
final class ThreadRig extends Rig {
    private final List<NettyLoop> loops = new ArrayList<>();
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();

    ThreadRig(Path folder) {
        super(new FileDisk(folder));
        start();
    }

    @Override
    Loop newLoop() {
        NettyLoop loop = NettyLoop.forTasks("backup-test", faults::add);
        loops.add(loop);
        return loop;
    }

    @Override
    void kill() {
        loops.forEach(NettyLoop::close);
        loops.clear();
        assertThat(faults).isEmpty();
    }

    @Override
    void until(String what, BooleanSupplier condition) {
        await(what)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(1))
                .failFast(() -> assertThat(faults).isEmpty())
                .until(condition::getAsBoolean);
    }
}
