package io.braid.internal.node.sim;

import io.braid.internal.backup.Backup;
import io.braid.internal.backup.BackupConfig;
import io.braid.internal.backup.BackupThreads;
import io.braid.internal.backup.DiskFile;
import io.braid.internal.backup.SimDisk;
import io.braid.internal.coordinator.Coordinator;
import io.braid.internal.coordinator.CoordinatorConfig;
import io.braid.internal.coordinator.SimConsensus;
import io.braid.internal.node.Identity;
import io.braid.internal.node.NodePlan;
import io.braid.internal.node.Reception;
import io.braid.internal.node.Roles;
import io.braid.internal.node.Station;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A machine in the simulation: a disk, and the production roles in a process that can be killed and started again. */
final class SimNode {
    private static final Logger LOG = LoggerFactory.getLogger(SimNode.class);
    private static final long DISK_DELAY_NANOS = 500_000;
    private static final long SYNC_DELAY_NANOS = 5_000_000;

    /** The calls to a disk that can hang. */
    enum Calls {
        WRITES,
        SYNCS,
        READS
    }

    /** Where the control loop has connected to. */
    final Set<Address> controlPeers = new HashSet<>();

    /** Why it stopped by itself after it had joined. It is then started again. */
    final List<String> stopReasons = new ArrayList<>();

    /** Takes effect at the next start. */
    Duration scrubInterval = SimLayout.SCRUB_INTERVAL;

    private final Map<StallingLoop, Calls> diskLoops = new LinkedHashMap<>();
    private final Simulator simulator;
    private final SimConsensus consensus;
    private final SimLayout layout;
    private SimDisk disk = new SimDisk();
    private int wipes;
    private int boots;
    private NodePlan plan;
    private Roles roles;
    private Backup backup;
    private SimProcess process;
    private MeterRegistry meters;
    private boolean joined;

    SimNode(Simulator simulator, SimConsensus consensus, SimLayout layout, int nodeId) {
        this.simulator = simulator;
        this.consensus = consensus;
        this.layout = layout;
        this.plan = layout.plan(nodeId, "boot-0");
    }

    int id() {
        return plan.nodeId();
    }

    String host() {
        return plan.advertise().host();
    }

    SimProcess process() {
        return process;
    }

    boolean hasJoined() {
        return joined;
    }

    /** A counter or gauge of the present process, or 0 when the node has no such role. */
    long metric(String name) {
        return meters.find(name).meters().stream()
                .mapToLong(meter -> (long) meter.measure().iterator().next().getValue())
                .sum();
    }

    SimDisk disk() {
        return disk;
    }

    /** Until {@link #unstall}, or the end of the process. */
    void stall(Calls calls) {
        LOG.info("The {} of node {} hang.", calls, id());
        diskLoops.forEach((loop, its) -> {
            if (its == calls) {
                loop.setStalled(true);
            }
        });
    }

    void unstall() {
        diskLoops.keySet().forEach(loop -> loop.setStalled(false));
    }

    Stream<String> files() {
        return disk.list().stream().map(name -> {
            try (DiskFile file = disk.open(name)) {
                ByteBuffer bytes = ByteBuffer.allocate((int) file.size());
                file.read(0, bytes);
                return new String(bytes.array(), StandardCharsets.ISO_8859_1);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    String oldestSealedFile() {
        return disk.list().stream()
                .filter(name -> name.endsWith(".sealed"))
                .findFirst()
                .orElseThrow();
    }

    /** The process must be dead. */
    void losePower() {
        LOG.info("Node {} loses power.", id());
        disk.losePower(simulator.random());
        plan = layout.plan(id(), "boot-" + ++boots);
    }

    /** Gives the node an empty data folder, or only an empty folder of replicas. The process must be dead. */
    void wipe() {
        LOG.info("Node {} is wiped.", id());
        disk = new SimDisk();
        wipes += simulator.random().nextInt(2);
    }

    /** Stops cleanly, unless it is killed first. */
    void leave(Runnable onStopped) {
        LOG.info("Node {} leaves.", id());
        SimProcess leaving = process;
        roles.leave(() -> {
            leaving.kill();
            if (backup != null) {
                backup.close();
            }
            onStopped.run();
        });
    }

    void start() {
        LOG.info("Node {} starts.", id());
        process = simulator.newProcess(host());
        meters = new SimpleMeterRegistry();
        joined = false;
        diskLoops.clear();
        Identity identity = new Identity(id(), "directory-" + id() + "-" + wipes, SimCluster.CLUSTER_ID, "");
        List<SimLoop> cores =
                Stream.generate(process::newLoop).limit(layout.cores).toList();
        SimLoop control = process.newLoop();
        backup = plan.has(Role.BACKUP) ? openBackup() : null;
        roles = new Roles(
                plan,
                identity,
                cores.stream().map(core -> new Station(core, core)).toList(),
                new Station(control, (address, listener) -> {
                    controlPeers.add(address);
                    return control.connect(address, listener);
                }),
                plan.has(Role.COORDINATOR) ? startCoordinator() : null,
                backup,
                null,
                meters);
        Reception reception = new Reception(cores, () -> identity, plan, null, layout.adaptation, meters);
        reception.open(roles);
        for (int i = 0; i < cores.size(); i++) {
            int core = i;
            simulator
                    .network()
                    .listen(
                            cores.get(core),
                            plan.advertise(),
                            socket -> reception.accept(core, socket, ListenerAddress.MAIN));
            if (plan.has(Role.BROKER)) {
                simulator
                        .network()
                        .listen(
                                cores.get(core),
                                SimLayout.kafkaAddress(id()),
                                socket -> reception.acceptKafka(core, socket, ListenerAddress.KAFKA));
            }
        }
        roles.start(() -> joined = true, this::onRefused);
    }

    private void onRefused(String reason) {
        if (!joined) {
            throw new AssertionError("Node " + id() + " was refused: " + reason);
        }
        stopReasons.add(reason);
        process.kill();
        start();
    }

    private Loop newDiskLoop(Calls calls, long delayNanos) {
        StallingLoop loop = new StallingLoop(process.newLoop(delayNanos));
        diskLoops.put(loop, calls);
        return loop;
    }

    /** Without a socket, which would take the response's payload at once. */
    <R> void callBroker(Request<R> request, Reply<R> reply) {
        roles.endpoint(0, Role.BROKER).call(request, Unpooled.EMPTY_BUFFER, reply);
    }

    private Roles.LocalCoordinator startCoordinator() {
        SimLoop loop = process.newLoop();
        Coordinator coordinator = new Coordinator(
                new CoordinatorConfig(
                        SimCluster.CLUSTER_ID,
                        id(),
                        plan.voterIds(),
                        SimLayout.FAILURE_TIMEOUT,
                        SimLayout.REPAIR_DELAY,
                        layout.autoBalance),
                loop,
                loop,
                consensus.join(id(), loop));
        coordinator.start();
        return new Roles.LocalCoordinator(coordinator, loop);
    }

    private Backup openBackup() {
        BackupThreads threads = new BackupThreads(
                Stream.generate(() -> newDiskLoop(Calls.WRITES, DISK_DELAY_NANOS))
                        .limit(layout.cores)
                        .toList(),
                newDiskLoop(Calls.SYNCS, SYNC_DELAY_NANOS),
                List.of(newDiskLoop(Calls.READS, DISK_DELAY_NANOS), newDiskLoop(Calls.READS, DISK_DELAY_NANOS)),
                process.newLoop(DISK_DELAY_NANOS));
        BackupConfig planned = plan.backup();
        BackupConfig config = new BackupConfig(
                id(),
                planned.syncWindow(),
                planned.bootId(),
                planned.repairBytesPerSecond(),
                scrubInterval,
                planned.virtualSegmentBytes(),
                planned.diskLimitBytes(),
                planned.queueBytes());
        try {
            return Backup.open(config, disk, threads, meters);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
