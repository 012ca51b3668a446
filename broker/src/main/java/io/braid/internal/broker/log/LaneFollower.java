package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.message.ListLanes;

/** Keeps a log's lanes in step with the coordinator, by asking for the changes since it last did. */
public final class LaneFollower {
    private final Tenure tenure;
    private final Lanes lanes;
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

    /** Loads every lane, runs {@code then}, and follows announcements from there on. */
    public void start(Runnable then) {
        upToDate = false;
        tenure.insist(new ListLanes(tenure.logId(), tenure.epoch(), version), changes -> {
            for (int i = 0; i < changes.added().length; i++) {
                lanes.add(changes.added()[i], changes.maxRecordBytes()[i]);
            }
            for (long laneId : changes.removed()) {
                lanes.remove(laneId);
            }
            version = changes.version();
            if (changes.more()) {
                start(then);
            } else {
                upToDate = true;
                then.run();
                announce(announcedVersion);
            }
        });
    }

    /** The coordinator has changes up to {@code lanesVersion}. */
    public void announce(long lanesVersion) {
        announcedVersion = lanesVersion;
        if (upToDate && version < announcedVersion) {
            start(() -> {});
        }
    }
}
