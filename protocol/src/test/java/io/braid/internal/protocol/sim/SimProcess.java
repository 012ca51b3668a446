package io.braid.internal.protocol.sim;

import java.util.ArrayList;
import java.util.List;

/** A simulated process: loops that pause and die together, and the sockets on them. */
public final class SimProcess {
    private final Simulator simulator;
    private final String host;
    private final List<SimLoop> loops = new ArrayList<>();
    private boolean alive = true;
    private boolean paused;

    SimProcess(Simulator simulator, String host) {
        this.simulator = simulator;
        this.host = host;
    }

    public SimLoop newLoop() {
        return newLoop(20_000);
    }

    /** A loop that takes up to {@code maxWakeNanos} to get to a task, as a busy or a blocking thread does. */
    public SimLoop newLoop(long maxWakeNanos) {
        SimLoop loop = new SimLoop(simulator, this, maxWakeNanos);
        loops.add(loop);
        return loop;
    }

    public String host() {
        return host;
    }

    public boolean isAlive() {
        return alive;
    }

    public boolean isPaused() {
        return paused;
    }

    public void pause() {
        paused = true;
    }

    public void resume() {
        paused = false;
        loops.forEach(SimLoop::wake);
    }

    /** As kill -9: no more of its code runs, and its peers see their connections close. */
    public void kill() {
        alive = false;
        simulator.network().onKilled(this);
    }
}
