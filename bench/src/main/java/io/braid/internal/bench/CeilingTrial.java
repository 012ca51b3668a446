package io.braid.internal.bench;

import io.braid.internal.bench.ceiling.Ceiling;
import io.braid.internal.bench.ceiling.Cost;
import io.braid.internal.bench.ceiling.Frames;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Measures relays, with new processes and files for each run. */
final class CeilingTrial {
    static final String RELAY = "relay";

    private CeilingTrial() {}

    static Result measure(Plan plan, Disk disk) throws IOException, InterruptedException {
        return measure(Scenario.CEILING, Cost.CEILING, Frames.FRAME_BYTES, plan, disk);
    }

    static Result measure(String name, Set<Cost> costs, int chunkBytes, Plan plan, Disk disk)
            throws IOException, InterruptedException {
        List<Run> runs = new ArrayList<>();
        String load = "chunks of " + Units.formatBytes(chunkBytes);
        while (runs.size() < plan.runs()) {
            disk.forRelays().requireRoomFor(plan.loadPerRun());
            disk.awaitIdle();
            try (ProcessGroup group = new ProcessGroup(Scenario.CEILING, disk.folder());
                    Ceiling ceiling = Ceiling.start(group, costs, chunkBytes)) {
                ceiling.measure(plan.leadIn());
                Run run = Run.measure(ceiling.servers(), () -> ceiling.measure(plan.duration()));
                runs.add(run);
                Progress.rate(RELAY, name, load + ", run " + runs.size(), run.ackedPerS());
            }
        }
        return new Result(name, RELAY, load, Ceiling.BYTES_PER_RECORD, true, runs);
    }
}
