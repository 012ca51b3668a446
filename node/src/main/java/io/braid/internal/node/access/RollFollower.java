package io.braid.internal.node.access;

import io.braid.internal.protocol.message.WatchAccounts;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a {@link Roll} up with the coordinator. Without one, the users stay as they were last heard of. */
public final class RollFollower {
    private static final Logger LOG = LoggerFactory.getLogger(RollFollower.class);
    private static final int WAIT_MILLIS = 5000;

    private final Endpoint coordinator;
    private final int nodeId;
    private final Roll roll;
    private final Runnable onLoaded;
    private final Backoff backoff;
    private long version = WatchAccounts.NONE;

    public RollFollower(Loop loop, Endpoint coordinator, int nodeId, Roll roll, Runnable onLoaded) {
        this.coordinator = coordinator;
        this.nodeId = nodeId;
        this.roll = roll;
        this.onLoaded = onLoaded;
        this.backoff = new Backoff(loop, 20, 200);
    }

    public void watch() {
        coordinator.call(
                new WatchAccounts(nodeId, version, WAIT_MILLIS),
                this::onChanges,
                failure -> backoff.retry(this::watch));
    }

    private void onChanges(WatchAccounts.Result changes) {
        boolean first = version == WatchAccounts.NONE;
        if (changes.version() != version) {
            roll.apply(changes);
        }
        version = changes.version();
        backoff.reset();
        watch();
        if (first) {
            if (roll.isEmpty()) {
                LOG.warn("The cluster has no users, so no client can log in here. Set auth.admin-password.");
            }
            onLoaded.run();
        }
    }
}
