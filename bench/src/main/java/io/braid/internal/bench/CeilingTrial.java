package io.braid.internal.bench;

import io.braid.internal.bench.ceiling.Ceiling;
import io.braid.internal.bench.cluster.ProcessGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Measures the ceiling, with new processes and files for each run. */
final class CeilingTrial {
    static final String RELAY = "relay";

    private CeilingTrial() {}

    static Result measure(Plan plan, Disk disk) throws IOException, InterruptedException {
        List<Run> runs = new ArrayList<>();
        while (runs.size() < plan.runs()) {
            disk.requireRoomFor(plan.loadPerRun());
            disk.awaitIdle();
            try (ProcessGroup group = new ProcessGroup(Scenario.CEILING, disk.folder());
                    Ceiling ceiling = Ceiling.start(group)) {
                ceiling.measure(plan.leadIn());
                Run run = Run.measure(ceiling.servers(), () -> ceiling.measure(plan.duration()));
                runs.add(run);
                Progress.rate(RELAY, Scenario.CEILING, "run " + runs.size(), run.ackedPerS());
            }
        }
        return new Result(Scenario.CEILING, RELAY, true, runs);
    }
}
