package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What Ratis drives. An entry counts as applied once it is queued on the loop, since everything that looks at the state
 * queues behind it.
 */
final class RatisStateMachine extends BaseStateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(RatisStateMachine.class);

    /** Replaying a small entry costs about as much as this many more bytes would. */
    private static final int ENTRY_COST_BYTES = 512;

    private final LoopBridge bridge;
    private final int snapshotAfterBytes;
    private final SnapshotFiles files = new SnapshotFiles();
    private volatile @Nullable DivisionInfo division;

    /** From when a leader's snapshot has arrived until it is loaded. */
    private volatile boolean installing;

    /** Owned by Ratis's updater thread. */
    private long bytesSinceSnapshot;

    RatisStateMachine(LoopBridge bridge, int snapshotAfterBytes) {
        this.bridge = bridge;
        this.snapshotAfterBytes = snapshotAfterBytes;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId groupId, RaftStorage storage) throws IOException {
        super.initialize(server, groupId, storage);
        division = server.getDivision(groupId).getInfo();
        files.init(storage);
        loadLatestSnapshot();
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        byte[] bytes = entry.getStateMachineLogEntry().getLogData().toByteArray();
        bridge.apply(bytes);
        bytesSinceSnapshot += bytes.length + ENTRY_COST_BYTES;
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    /** Declines until the log has outgrown the last snapshot, so snapshots at most double what is written. */
    @Override
    public synchronized long takeSnapshot() throws IOException {
        if (installing || bytesSinceSnapshot < Math.max(snapshotAfterBytes, files.latestBytes())) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        bytesSinceSnapshot = 0;
        TermIndex applied = getLastAppliedTermIndex();
        files.write(applied, out -> bridge.await(stateMachine -> stateMachine.snapshot(out)));
        return applied.getIndex();
    }

    /**
     * Ratis calls this just before it puts a leader's snapshot in place and purges the log. It never syncs that file.
     */
    @Override
    public synchronized void pause() {
        installing = true;
        try {
            files.syncReceived();
        } catch (IOException e) {
            notifyLogFailed(e, null);
        }
    }

    @Override
    public synchronized void reinitialize() throws IOException {
        try {
            loadLatestSnapshot();
        } catch (IOException e) {
            bridge.fail(e);
            throw e;
        }
        LOG.info("Installed the leader's snapshot at {}.", getLastAppliedTermIndex());
        installing = false;
    }

    @Override
    public LifeCycle.State getLifeCycleState() {
        return installing ? LifeCycle.State.PAUSED : LifeCycle.State.RUNNING;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return files;
    }

    @Override
    public void notifyLeaderReady() {
        bridge.reportLeadership(requireNonNull(division)::isLeaderReady);
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> pending) {
        bridge.reportLeadership(() -> false);
    }

    /** Ratis would stay up and fail every later write. */
    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        bridge.fail(new IOException("The coordinator cannot use its Raft log. Check the disk: " + cause, cause));
    }

    /** Ratis calls this whenever it stops. When it was told to, the bridge has been closed first. */
    @Override
    public void close() {
        bridge.fail(new IOException("The coordinator's Raft server has stopped itself; the log above says why."));
    }

    private void loadLatestSnapshot() throws IOException {
        SingleFileSnapshotInfo latest = files.findLatest();
        if (latest != null) {
            Path path = latest.getFile().getPath();
            try (InputStream in = new BufferedInputStream(Files.newInputStream(path))) {
                bridge.await(stateMachine -> stateMachine.restore(in));
            } catch (IOException e) {
                throw new IOException("the snapshot " + path + " cannot be read: " + e.getMessage(), e);
            }
            setLastAppliedTermIndex(latest.getTermIndex());
            bytesSinceSnapshot = 0;
        }
    }
}
