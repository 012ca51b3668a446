package io.braid.internal.node;

import io.braid.internal.backup.BackupThreads;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.netty.NettyNetwork;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.tls.Credentials;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A real node's loops. */
final class Threads {
    private static final int READERS = 2;

    private final String prefix;
    private final Consumer<Throwable> onFault;
    private final List<NettyLoop> cores = new ArrayList<>();
    private final List<NettyLoop> others = new ArrayList<>();
    private final Credentials credentials;
    private final Station control;
    private final NettyLoop placer;

    Threads(int nodeId, int coreCount, Credentials credentials, Consumer<Throwable> onFault) {
        this.credentials = credentials;
        this.prefix = "braid-" + nodeId + "-";
        this.onFault = onFault;
        for (int i = 0; i < coreCount; i++) {
            cores.add(NettyLoop.forSockets(prefix + "core" + i, onFault));
        }
        NettyLoop controlLoop = NettyLoop.forSockets(prefix + "control", onFault);
        others.add(controlLoop);
        control = station(controlLoop);
        placer = NettyLoop.forTasks(prefix + "placer", onFault);
    }

    List<NettyLoop> coreLoops() {
        return cores;
    }

    List<Station> cores() {
        return cores.stream().map(this::station).toList();
    }

    Station control() {
        return control;
    }

    Loop placer() {
        return placer;
    }

    Station newCoordinatorStation() {
        NettyLoop loop = NettyLoop.forSockets(prefix + "coordinator", onFault);
        others.add(loop);
        return station(loop);
    }

    BackupThreads newBackupThreads() {
        return new BackupThreads(
                Stream.generate(() -> newLoop("writer")).limit(cores.size()).toList(),
                newLoop("syncer"),
                Stream.generate(() -> newLoop("reader")).limit(READERS).toList(),
                newLoop("repairer"));
    }

    /**
     * The cores stop after the placer, which waits for them, and before the disk threads, which finish their writes.
     */
    void close() {
        placer.close();
        cores.forEach(NettyLoop::close);
        others.forEach(NettyLoop::close);
    }

    private Station station(NettyLoop loop) {
        return new Station(loop, new NettyNetwork(loop, credentials));
    }

    private Loop newLoop(String job) {
        NettyLoop loop = NettyLoop.forTasks(prefix + job, onFault);
        others.add(loop);
        return loop;
    }
}
