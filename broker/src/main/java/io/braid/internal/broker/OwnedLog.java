package io.braid.internal.broker;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Appender;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.broker.read.FetchSessions;
import io.braid.internal.broker.read.OffsetFinder;
import io.braid.internal.broker.recovery.Recovery;
import io.braid.internal.protocol.message.WatchLogs;
import org.jspecify.annotations.Nullable;

/** A log that a core has been given: first recovering, then serving, until its tenure ends. */
final class OwnedLog {
    /** What answers the log's requests. */
    record Services(VirtualLog log, Appender appender, FetchSessions sessions, OffsetFinder finder) {}

    private final Tenure tenure;
    private final Lanes lanes;
    private final LaneFollower follower;
    private @Nullable Services services;
    private long retiredThrough;

    OwnedLog(Core core, WatchLogs.Assignment assignment) {
        tenure = new Tenure(core, assignment.logId(), assignment.epoch());
        lanes = new Lanes(core.memory(), core.producerStates(), core.config().groupBytes());
        follower = new LaneFollower(tenure, lanes);
        tenure.onEnd(lanes::removeAll);
    }

    Tenure tenure() {
        return tenure;
    }

    /** Null unless the log is serving. */
    @Nullable
    Services services() {
        return tenure.isOver() ? null : services;
    }

    void recover(WatchLogs.Assignment terms, Runnable onServing) {
        new Recovery(tenure, terms, lanes, follower, recovered -> {
                    VirtualLog log = recovered.log();
                    services = new Services(
                            log,
                            new Appender(tenure, lanes, log),
                            new FetchSessions(tenure, lanes, log),
                            new OffsetFinder(tenure, lanes, log));
                    new Checkpointer(tenure, lanes, log, follower::version).start(recovered.replayedBytes());
                    log.retireThrough(retiredThrough);
                    onServing.run();
                })
                .start();
    }

    /** Takes in what the coordinator says of the log within its epoch. */
    void follow(WatchLogs.Assignment assignment) {
        follower.announce(assignment.lanesVersion());
        retiredThrough = assignment.retireThrough();
        if (services != null) {
            services.log.retireThrough(retiredThrough);
        }
    }
}
