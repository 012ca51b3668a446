package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A started backup on simulated loops. Its syncer can be paused alone, as a slow device would hold it. */
final class SimRig extends Rig {
    final Simulator simulator;
    final SimDisk simDisk;
    SimProcess syncer;
    private SimProcess process;

    SimRig(long seed, SimDisk disk) {
        super(disk);
        simulator = new Simulator(seed);
        simDisk = disk;
        start();
        disk.resetCounts();
    }

    SimRig() {
        this(1, new SimDisk());
    }

    @Override
    void open() {
        process = simulator.newProcess("backup");
        syncer = simulator.newProcess("backup");
        super.open();
    }

    @Override
    Loop newLoop() {
        return process.newLoop();
    }

    @Override
    Loop newSyncer() {
        return syncer.newLoop(1_000_000);
    }

    @Override
    void kill() {
        process.kill();
        syncer.kill();
    }

    @Override
    void until(String what, BooleanSupplier condition) {
        simulator.runUntil(what, condition);
    }

    void losePower() {
        kill();
        simDisk.losePower(simulator.random());
        bootId += " and another";
        start();
    }

    void runSeconds(int seconds) {
        simulator.runFor(Duration.ofSeconds(seconds));
    }
}
