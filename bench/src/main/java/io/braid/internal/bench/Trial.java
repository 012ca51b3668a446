package io.braid.internal.bench;

import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.cli.perf.InterruptOnExit;
import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one system through scenarios. Both systems go through this same code. */
final class Trial implements AutoCloseable {
    /** A cluster whose JIT has had its time still meets new paths in a new scenario. */
    private static final Duration SCENARIO_WARM_UP = Duration.ofSeconds(24);

    private interface Step<T> {
        T run(Load load) throws IOException, InterruptedException;
    }

    private final Contender contender;
    private final Plan plan;
    private final Disk disk;
    private @Nullable ProcessGroup group;
    private @Nullable Cluster running;
    private @Nullable Lanes deleted;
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
                ? new Scenario(scenario.name(), BestSearch.run(scenario.workload(), each -> probe(cluster, each)))
                : scenario;
        List<Run> runs = new ArrayList<>();
        while (runs.size() < plan.runs()) {
            Run run = run(cluster, tuned, plan.duration());
            runs.add(run);
            Progress.rate(contender.name(), scenario.name(), "run " + runs.size(), run.ackedPerS());
        }
        Workload load = tuned.workload();
        return new Result(
                scenario.name(), contender.name(), BestSearch.describe(load), load.storedBytesPerRecord(), warm, runs);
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
        Progress.say(contender.name(), scenario.name(), contender.local() ? "starting a cluster" : "connecting");
        group = new ProcessGroup(contender.name(), disk.folder());
        Cluster cluster = contender.launcher().start(group);
        running = cluster;
        warmUp(cluster, scenario, contender.warmUp());
        return cluster;
    }

    /**
     * Goes on with new streams whenever the disk runs short. A disk that cannot be seen gets new ones for each slice.
     */
    private void warmUp(Cluster cluster, Scenario scenario, Duration least) throws IOException, InterruptedException {
        WarmUp warmUp = new WarmUp(least);
        while (!warmUp.isOver()) {
            if (contender.local()) {
                awaitDeletion(cluster);
                disk.requireRoomFor(warmUp.slice());
            }
            withLoad(cluster, scenario.warmUpLoad(), load -> {
                load.start();
                do {
                    double rate = load.measure(warmUp.slice()).acknowledgedPerSecond();
                    warmUp.add(rate);
                    Progress.rate(contender.name(), scenario.name(), "warming up", rate);
                } while (!warmUp.isOver() && contender.local() && disk.hasRoomFor(warmUp.slice()));
                return warmUp;
            });
        }
        if (!warmUp.isFlat()) {
            warm = false;
            Progress.say(contender.name(), scenario.name(), "the warm-up ended before the rate was flat");
        }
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
        awaitDeletion(cluster);
        Progress.say(contender.name(), scenario.name(), "creating streams");
        if (contender.local()) {
            disk.requireRoomFor(plan.loadPerRun());
            disk.awaitIdle();
        }
        return withLoad(cluster, scenario.workload(), load -> {
            load.start();
            Progress.say(contender.name(), scenario.name(), "measuring");
            load.measure(plan.leadIn());
            Run run = Run.measure(cluster.servers(), () -> load.measure(duration));
            Progress.say(contender.name(), scenario.name(), "reading back");
            load.finish().requireComplete();
            return run;
        });
    }

    /** Deletes the streams afterwards. After a failure or Ctrl-C, a local cluster's go with the cluster. */
    private <T> T withLoad(Cluster cluster, Workload workload, Step<T> step) throws IOException, InterruptedException {
        try (LoadTarget target = cluster.connect();
                Load load = new Load(target, workload)) {
            T result;
            if (contender.local()) {
                result = step.run(load);
                load.discard();
            } else {
                try (InterruptOnExit exit = new InterruptOnExit();
                        Closeable streams = load::discard) {
                    result = step.run(load);
                }
            }
            deleted = load.lanes();
            return result;
        }
    }

    private void awaitDeletion(Cluster cluster) throws IOException, InterruptedException {
        if (deleted != null) {
            cluster.awaitDeletion(deleted);
            deleted = null;
        }
    }

    private static Duration min(Duration a, Duration b) {
        return a.compareTo(b) < 0 ? a : b;
    }
}
