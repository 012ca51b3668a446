package io.braid.internal.client.producer;

import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * How senders tell the loop that it has work. While lanes keep arriving the loop looks here on a timer, so a sender
 * wakes it only after a lull.
 */
final class Inbox {
    private final Loop loop;
    private final Dispatcher dispatcher;
    private final Runnable pump;
    private List<Lane> lanes = new ArrayList<>();
    private List<Lane> spare = new ArrayList<>();
    private boolean willLook;

    Inbox(Loop loop, Dispatcher dispatcher) {
        this.loop = loop;
        this.dispatcher = dispatcher;
        this.pump = dispatcher::pump;
    }

    /** The lane has opened or closed a chunk. */
    void announce(Lane lane) {
        synchronized (this) {
            lanes.add(lane);
            if (willLook) {
                return;
            }
            willLook = true;
        }
        wake();
    }

    /** The stream has staged a record, and had none. */
    void announce(OutboundStream stream) {
        loop.execute(() -> dispatcher.router().onStaged(stream));
    }

    /** The stream should be looked up again. */
    void doubt(OutboundStream stream) {
        loop.execute(() -> dispatcher.router().refresh(stream.name()));
    }

    void wake() {
        loop.execute(pump);
    }

    /**
     * The lanes announced since the last call, in a list that is valid until the next.
     *
     * @param lookAgain a promise to call again soon if there are any
     */
    List<Lane> take(boolean lookAgain) {
        spare.clear();
        synchronized (this) {
            List<Lane> taken = lanes;
            lanes = spare;
            spare = taken;
            willLook = lookAgain && !taken.isEmpty();
            return taken;
        }
    }
}
