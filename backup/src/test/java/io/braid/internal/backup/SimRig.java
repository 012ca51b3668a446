package io.braid.internal.backup;

import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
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

    /** Makes {@code other}, whose simulation runs only while it answers, the next source of restores. */
    SimRig source(SimRig other) {
        sources.put(sources.size() + 1, new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                Outcome<R> outcome = other.call(request, payload);
                if (outcome.succeeded()) {
                    reply.ok(outcome.response(), outcome.payload());
                } else {
                    reply.fail(outcome.failure());
                }
            }
        });
        return other;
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
