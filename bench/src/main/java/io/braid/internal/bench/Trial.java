package io.braid.internal.bench;

import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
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
        if (running != null) {
            warmUp(running, scenario, min(SCENARIO_WARM_UP, contender.warmUp()));
        }
        Cluster cluster = running != null ? running : start(scenario);
        Scenario tuned = scenario.name().equals(Scenario.BEST)
                ? new Scenario(scenario.name(), BestSearch.run(scenario.workload(), load -> probe(cluster, load)))
                : scenario;
        List<Run> runs = new ArrayList<>();
        while (runs.size() < plan.runs()) {
            Run run = run(cluster, tuned, plan.duration());
            runs.add(run);
            Progress.rate(contender.name(), scenario.name(), "run " + runs.size(), run.ackedPerS());
        }
        return new Result(scenario.name(), contender.name(), BestSearch.describe(tuned.workload()), warm, runs);
    }

    /** One run, with no warm-up but that of a new cluster. */
    Run measureOnce(Scenario warmUp, Scenario scenario) throws IOException, InterruptedException {
        return run(running != null ? running : start(warmUp), scenario, plan.duration());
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
                Load load = new Load(target, scenario.warmUpLoad())) {
            load.start();
            while (!warmUp.isOver()
                    && (!contender.local() || disk.hasRoomFor(plan.loadPerRun().plus(warmUp.slice())))) {
                double rate = load.measure(warmUp.slice()).acknowledgedPerSecond();
                warmUp.add(rate);
                Progress.rate(contender.name(), scenario.name(), "warming up", rate);
            }
            discard(cluster, target, load);
        }
        warm &= warmUp.isFlat();
    }

    private double probe(Cluster cluster, Workload load) throws IOException, InterruptedException {
        double rate = run(
                        cluster,
                        new Scenario(Scenario.BEST, load),
                        plan.duration().dividedBy(2))
                .ackedPerS();
        Progress.rate(contender.name(), Scenario.BEST, BestSearch.describe(load), rate);
        return rate;
    }

    private Run run(Cluster cluster, Scenario scenario, Duration duration) throws IOException, InterruptedException {
        Progress.say(contender.name(), scenario.name(), "creating streams");
        if (contender.local()) {
            disk.requireRoomFor(plan.loadPerRun());
            disk.awaitIdle();
        }
        try (LoadTarget target = cluster.connect();
                Load load = new Load(target, scenario.workload())) {
            load.start();
            Progress.say(contender.name(), scenario.name(), "measuring");
            load.measure(plan.leadIn());
            Run run = Run.measure(cluster.servers(), () -> load.measure(duration));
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
