package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One voter of a Raft group, on an embedded Ratis server. */
public final class RatisConsensus implements Consensus, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RatisConsensus.class);
    private static final int SNAPSHOT_AFTER_BYTES = 4 << 20;

    private final RatisConfig config;
    private final Loop loop;
    private final Consumer<Throwable> onFatal;
    private final int snapshotAfterBytes;
    private final RaftPeers peers;
    private final RaftMembership membership;
    private final ClientId clientId = ClientId.randomId();

    /** Submitting takes the server's lock, which may be held across a sync and must not hold up the loop. */
    private final ExecutorService submitter =
            Executors.newSingleThreadExecutor(task -> daemon(task, "braid-raft-submit"));

    /** For what waits on other voters. */
    private final ExecutorService background = Executors.newCachedThreadPool(task -> daemon(task, "braid-raft-call"));

    private volatile @Nullable LoopBridge bridge;
    private volatile @Nullable RaftServer server;
    private volatile @Nullable RaftSuccession succession;
    private boolean closed;
    private long lastCallId;

    /**
     * {@code onFatal} is called at most once, on any thread, when the started voter cannot go on. It must not wait for
     * {@link #close}.
     */
    public RatisConsensus(RatisConfig config, Loop loop, Consumer<Throwable> onFatal) {
        this(config, loop, onFatal, SNAPSHOT_AFTER_BYTES);
    }

    RatisConsensus(RatisConfig config, Loop loop, Consumer<Throwable> onFatal, int snapshotAfterBytes) {
        this.config = config;
        this.loop = loop;
        this.onFatal = onFatal;
        this.snapshotAfterBytes = snapshotAfterBytes;
        this.peers = new RaftPeers(config, background);
        this.membership = new RaftMembership(peers);
    }

    @Override
    public void attach(StateMachine stateMachine) {
        bridge = new LoopBridge(loop, stateMachine);
    }

    /** Loads the stored state and opens the port, without waiting for a leader. It must not be called on the loop. */
    public void start() throws IOException {
        open(false);
    }

    /**
     * Takes the place of {@link #start} for a voter that has lost its log, in this run and in every later one until it
     * has returned true. Each call gets as far as it can: out of the Raft configuration, started with an empty log, and
     * in again. There is no log until the first step is done, which is how a later run knows.
     */
    public boolean rejoin() throws IOException {
        if (server == null) {
            RaftDirectory.requireNoOtherCluster(config.directory(), config.clusterId());
            if (!config.hasLog() && !membership.request(RaftTransport.REMOVE_VOTER)) {
                return false;
            }
            open(true);
        }
        return division().getInfo().isLeader() || membership.request(RaftTransport.ADD_VOTER);
    }

    @Override
    public void propose(byte[] entry, Runnable onFailure) {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(clientId)
                .setServerId(RaftPeers.peerId(peers.self()))
                .setGroupId(peers.groupId())
                .setCallId(++lastCallId)
                .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
                .setType(RaftClientRequest.writeRequestType())
                .build();
        try {
            CompletableFuture.supplyAsync(() -> submit(request), submitter)
                    .thenCompose(Function.identity())
                    .whenComplete((committed, failure) -> {
                        if (failure != null || !committed) {
                            loop.execute(onFailure);
                        }
                    });
        } catch (RejectedExecutionException e) {
            loop.execute(onFailure);
        }
    }

    @Override
    public void onVoterGone(int nodeId) {
        inBackground(started -> started.replace(nodeId));
    }

    @Override
    public void handOver(Runnable then) {
        inBackground(RaftSuccession::handOver)
                .orTimeout(RaftSuccession.HAND_OVER_MILLIS, TimeUnit.MILLISECONDS)
                .whenComplete((done, failure) -> loop.execute(then));
    }

    /** Waits for Ratis to stop. The loop may have stopped already. */
    @Override
    public void close() {
        LoopBridge attached = bridge;
        if (attached != null) {
            attached.close();
        }
        submitter.shutdown();
        synchronized (this) {
            closed = true;
            RaftServer running = server;
            try {
                if (running != null) {
                    RaftShutdown.close(running, peers.groupId(), background);
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Raft did not stop cleanly.", e);
            }
            background.shutdown();
            peers.close();
        }
    }

    LoopBridge bridge() {
        return requireNonNull(bridge, "the coordinator starts first");
    }

    RaftServer.Division division() throws IOException {
        return requireNonNull(server).getDivision(peers.groupId());
    }

    /** A voter that rejoins starts with no peers, so it neither stands nor votes until a leader has taken it in. */
    private synchronized void open(boolean rejoining) throws IOException {
        LoopBridge attached = bridge();
        if (closed) {
            throw new IOException("The coordinator was stopped before it had started.");
        }
        RaftListener listener = new RaftListener(new Address(config.listenHost(), config.port()), config.guard());
        try {
            RaftDirectory.prepare(config.directory(), config.clusterId());
            RaftServer built = RaftServer.newBuilder()
                    .setServerId(RaftPeers.peerId(peers.self()))
                    .setGroup(RaftGroup.valueOf(peers.groupId(), peers.describe(rejoining ? Set.of() : peers.all())))
                    .setProperties(RatisSettings.of(config, snapshotAfterBytes))
                    .setParameters(RaftTransport.parameters(listener, peers, rejoining))
                    .setStateMachine(new RatisStateMachine(attached, snapshotAfterBytes))
                    .setOption(RaftStorage.StartupOption.RECOVER)
                    .build();
            server = built;
            built.start();
            RaftServer.Division division = built.getDivision(peers.groupId());
            requireSameVoters(division);
            succession = new RaftSuccession(division, peers);
        } catch (IOException | RuntimeException e) {
            close();
            listener.close();
            throw new IOException("The coordinator cannot start from " + config.directory() + ": " + reason(e), e);
        }
        attached.reportFailureTo(onFatal);
        if (peers.all().size() > 1) {
            background.execute(requireNonNull(succession)::watchForSilence);
        }
    }

    private CompletableFuture<Void> inBackground(Consumer<RaftSuccession> task) {
        RaftSuccession started = succession;
        try {
            return started == null
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.runAsync(() -> task.accept(started), background);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private CompletableFuture<Boolean> submit(RaftClientRequest request) {
        try {
            return requireNonNull(server).submitClientRequestAsync(request).thenApply(reply -> reply.isSuccess());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /**
     * Ratis would keep the stored voters without a word, and new ones could then elect a second leader. A minority may
     * be missing, since it is out while it rejoins.
     */
    private void requireSameVoters(RaftServer.Division division) throws IOException {
        Set<Integer> stored = RaftPeers.nodeIds(division.getRaftConf().getAllPeers());
        if (!stored.isEmpty() && !(peers.all().containsAll(stored) && peers.isMajority(stored.size()))) {
            throw new IOException("the cluster was formed with the voters " + stored + ", not " + peers.all()
                    + ". Name the same voters as before.");
        }
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null
                ? reason(cause)
                : String.valueOf(failure.getMessage());
    }
}
