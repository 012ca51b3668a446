package io.braid.internal.bench;

import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A system under test.
 *
 * @param local whether its data is on this machine
 * @param warmUp the least load that a new cluster gets before it is measured
 */
record Contender(String name, boolean local, Duration warmUp, Launcher launcher) {
    static final String KAFKA = "kafka";
    static final String BRAID = "braid";

    /** The names of the systems that {@code --only} leaves. */
    static List<String> chosen(@Nullable String only) {
        List<String> both = List.of(BRAID, KAFKA);
        if (only != null && !both.contains(only)) {
            throw new IllegalArgumentException("--only takes kafka or braid, not '" + only + "'.");
        }
        return only == null ? both : List.of(only);
    }

    interface Launcher {
        Cluster start(ProcessGroup group) throws IOException, InterruptedException;
    }
}
