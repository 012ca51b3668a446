package io.braid.internal.bench;

import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one system through scenarios. Both systems go through this same code. */
final class Trial implements AutoCloseable {
    /** A cluster whose JIT has had its time still meets new paths in a new scenario. */
    private static final Duration SCENARIO_WARM_UP = Duration.ofSeconds(24);

    private final Contender contender;
    private final Plan plan;
    private final Disk disk;
    private @Nullable ProcessGroup group;
    private @Nullable Cluster running;
    private boolean warm;

    Trial(Contender contender, Plan plan, Disk disk) {
        this.contender = contender;
        this.plan = plan;
        this.disk = disk;
    }

    Result measure(Scenario scenario) throws IOException, InterruptedException {
        warm = true;
        Cluster cluster = running;
        if (cluster == null) {
            cluster = start(scenario);
        } else {
            warmUp(cluster, scenario, min(SCENARIO_WARM_UP, contender.warmUp()));
        }
        List<Run> runs = new ArrayList<>();
        while (runs.size() < plan.runs()) {
            Run run = run(cluster, scenario);
            runs.add(run);
            Progress.rate(contender.name(), scenario.name(), "run " + runs.size(), run.ackedPerS());
        }
        return new Result(scenario.name(), contender.name(), warm, runs);
    }

    @Override
    public void close() {
        if (group != null) {
            group.close();
        }
    }

    private Cluster start(Scenario scenario) throws IOException, InterruptedException {
        Progress.say(contender.name(), scenario.name(), "starting a cluster");
        group = new ProcessGroup(contender.name(), disk.folder());
        Cluster cluster = contender.launcher().start(group);
        running = cluster;
        warmUp(cluster, scenario, contender.warmUp());
        return cluster;
    }

    private void warmUp(Cluster cluster, Scenario scenario, Duration least) throws IOException, InterruptedException {
        WarmUp warmUp = new WarmUp(least);
        try (LoadTarget target = cluster.connect();
                Load load = new Load(target, scenario.workload())) {
            load.start();
            while (!warmUp.isOver() && disk.hasRoomFor(plan.loadPerRun().plus(warmUp.slice()))) {
                double rate = load.measure(warmUp.slice()).acknowledgedPerSecond();
                warmUp.add(rate);
                Progress.rate(contender.name(), scenario.name(), "warming up", rate);
            }
            discard(cluster, target, load);
        }
        warm &= warmUp.isFlat();
    }

    private Run run(Cluster cluster, Scenario scenario) throws IOException, InterruptedException {
        Progress.say(contender.name(), scenario.name(), "creating streams");
        disk.requireRoomFor(plan.loadPerRun());
        disk.awaitIdle();
        try (LoadTarget target = cluster.connect();
                Load load = new Load(target, scenario.workload())) {
            load.start();
            Progress.say(contender.name(), scenario.name(), "measuring");
            load.measure(plan.leadIn());
            Run run = Run.measure(cluster.servers(), () -> load.measure(plan.duration()));
            Progress.say(contender.name(), scenario.name(), "reading back");
            load.finish().requireComplete();
            discard(cluster, target, load);
            return run;
        }
    }

    private static void discard(Cluster cluster, LoadTarget target, Load load)
            throws IOException, InterruptedException {
        load.close();
        target.deleteStreams(load.lanes());
        cluster.awaitDeletion(load.lanes());
    }

    private static Duration min(Duration a, Duration b) {
        return a.compareTo(b) < 0 ? a : b;
    }
}
