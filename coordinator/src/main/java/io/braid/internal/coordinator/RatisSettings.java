package io.braid.internal.coordinator;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Braid departs from the defaults of Ratis. docs/coordinator.md has the reasons in one table. */
final class RatisSettings {
    static final int MIN_ELECTION_MILLIS = 1200;

    private static final int ENTRY_FRAMING_BYTES = 4096;
    private static final TimeDuration NEVER = TimeDuration.valueOf(3650, TimeUnit.DAYS);

    private RatisSettings() {}

    static RaftProperties of(RatisConfig config, int snapshotAfterBytes) {
        RaftProperties properties = new RaftProperties();
        RaftServerConfigKeys.setStorageDir(
                properties, List.of(config.directory().toFile()));
        RaftConfigKeys.Rpc.setType(properties, new RaftTransport.Type());
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(5000));
        setTimeouts(properties, config.voters().size() == 1);
        setLog(properties, snapshotAfterBytes / 4);
        setSnapshots(properties);
        return properties;
    }

    private static void setTimeouts(RaftProperties properties, boolean alone) {
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, millis(alone ? 10 : 150));
        RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, millis(alone ? 20 : 400));
        RaftServerConfigKeys.Rpc.setTimeoutMin(properties, millis(MIN_ELECTION_MILLIS));
        RaftServerConfigKeys.Rpc.setTimeoutMax(properties, millis(1600));
        RaftServerConfigKeys.Rpc.setSleepTime(properties, millis(200));
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, alone ? NEVER : millis(2000));
        RaftServerConfigKeys.setSleepDeviationThreshold(properties, millis(500));
        RaftServerConfigKeys.setCloseThreshold(properties, NEVER);
    }

    private static void setLog(RaftProperties properties, int segmentBytes) {
        int entryBytes = Consensus.MAX_ENTRY_BYTES + ENTRY_FRAMING_BYTES;
        RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(entryBytes));
        RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf(entryBytes + ENTRY_FRAMING_BYTES));
        RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(segmentBytes));
        RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf(64 << 10));
        RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 2);
        RaftServerConfigKeys.Log.setSegmentCacheSizeMax(properties, SizeInBytes.valueOf(16 << 20));
        RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
        RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
        RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
    }

    /** Ratis offers a snapshot after every entry, and {@link RatisStateMachine} decides by bytes. */
    private static void setSnapshots(RaftProperties properties) {
        RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(properties, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(properties, 1);
        RaftServerConfigKeys.Snapshot.setTriggerWhenStopEnabled(properties, false);
        RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(1 << 20));
    }

    private static TimeDuration millis(long millis) {
        return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
    }
}
