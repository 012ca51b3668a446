package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.ListLanes;
import java.util.ArrayList;
import java.util.List;

/** Keeps a log's lanes in step with the coordinator, by asking for the changes since it last did. */
public final class LaneFollower {
    private record Waiter(long version, Runnable then) {}

    private final Tenure tenure;
    private final Lanes lanes;
    private final List<Waiter> waiters = new ArrayList<>();
    private long version;
    private long announcedVersion;
    private boolean upToDate;

    public LaneFollower(Tenure tenure, Lanes lanes) {
        this.tenure = tenure;
        this.lanes = lanes;
    }

    public long version() {
        return version;
    }

    /** Loads every lane, and runs {@code then}. Later changes wait for {@link #resume}. */
    public void load(Runnable then) {
        upToDate = false;
        tenure.insist(new ListLanes(tenure.logId(), tenure.epoch(), version), changes -> {
            lanes.follow(changes);
            version = changes.version();
            if (changes.more()) {
                load(then);
            } else {
                then.run();
            }
        });
    }

    /** Follows announcements from here on. */
    public void resume() {
        upToDate = true;
        List<Waiter> reached =
                waiters.stream().filter(waiter -> waiter.version <= version).toList();
        waiters.removeAll(reached);
        reached.forEach(waiter -> waiter.then.run());
        announce(announcedVersion);
    }

    /** The coordinator has changes up to {@code lanesVersion}. */
    public void announce(long lanesVersion) {
        announcedVersion = Math.max(announcedVersion, lanesVersion);
        if (upToDate && version < announcedVersion) {
            load(this::resume);
        }
    }

    /** Runs {@code then} once the lanes are as they were at {@code lanesVersion}, or later. */
    public void reach(long lanesVersion, Runnable then) {
        if (version >= lanesVersion) {
            then.run();
        } else {
            waiters.add(new Waiter(lanesVersion, then));
            announce(lanesVersion);
        }
    }

    /** Has the coordinator drop spans, as {@link DropSpans} says, and runs {@code then} once the lanes show it. */
    public void dropSpans(List<Lane> before, List<Lane> through, Runnable then) {
        if (before.isEmpty() && through.isEmpty()) {
            then.run();
        } else {
            tenure.insist(
                    new DropSpans(tenure.logId(), tenure.epoch(), ids(before), ids(through), version),
                    dropped -> reach(dropped.lanesVersion(), then));
        }
    }

    private static long[] ids(List<Lane> some) {
        return some.stream().mapToLong(Lane::id).toArray();
    }
}
