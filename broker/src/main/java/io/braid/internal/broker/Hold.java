package io.braid.internal.broker;

import java.util.ArrayList;
import java.util.List;

/** Keeps the requests that arrive on one core for a log that is changing cores, in order. It lives on that core. */
final class Hold {
    private final List<Runnable> kept = new ArrayList<>();
    private boolean holding;
    private int heldLogId;

    void begin(int logId) {
        holding = true;
        heldLogId = logId;
    }

    boolean isOn(int logId) {
        return holding && logId == heldLogId;
    }

    /** {@code routing} runs at the end, and finds the log's owner only then. */
    void keep(Runnable routing) {
        kept.add(routing);
    }

    void end() {
        // A request that is answered at once may bring on its connection's next, which must still queue.
        for (int i = 0; i < kept.size(); i++) {
            kept.get(i).run();
        }
        kept.clear();
        holding = false;
    }
}
