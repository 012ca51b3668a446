package io.braid.internal.bench.hostile;

import java.io.IOException;
import java.util.Map;

/** One kind of misbehaviour. It ends by itself, and leaves no connection open. */
public interface Mischief {
    /** Returns counts of what it has done, by name. Throws when the node has taken what it should refuse. */
    Map<String, Long> commit(Dialect dialect) throws IOException, InterruptedException;

    /** How many threads commit it at once, on each port. */
    default int callers() {
        return 1;
    }
}
