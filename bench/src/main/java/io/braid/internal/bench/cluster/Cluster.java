package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.util.List;

/** Running brokers. Closing the {@link ProcessGroup} that they were started in, if any, ends them. */
public interface Cluster {
    int BROKERS = 4;

    /** Every process that serves the load, controllers included. */
    List<ProcessHandle> servers();

    LoadTarget connect();

    /** Returns once the work of deleting these streams can no longer disturb a run. */
    void awaitDeletion(Lanes lanes) throws IOException, InterruptedException;
}
