package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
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
    private final RaftGroupId groupId;
    private final RaftPeerId peerId;
    private final ClientId clientId = ClientId.randomId();

    /** Submitting takes the server's lock, which may be held across a sync and must not hold up the loop. */
    private final ExecutorService submitter = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "braid-raft-submit");
        thread.setDaemon(true);
        return thread;
    });

    private volatile @Nullable LoopBridge bridge;
    private volatile @Nullable RaftServer server;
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
        this.groupId = RaftGroupId.valueOf(UUID.fromString(config.clusterId()));
        this.peerId = peerId(config.nodeId());
    }

    @Override
    public void attach(StateMachine stateMachine) {
        bridge = new LoopBridge(loop, stateMachine);
    }

    /** Loads the stored state and opens the port, without waiting for a leader. It must not be called on the loop. */
    public synchronized void start() throws IOException {
        LoopBridge attached = requireNonNull(bridge, "the coordinator starts first");
        if (closed) {
            throw new IOException("The coordinator was stopped before it had started.");
        }
        RaftListener listener = new RaftListener(new Address(config.listenHost(), config.port()));
        try {
            RaftDirectory.prepare(config.directory(), groupId.getUuid().toString());
            RaftServer built = RaftServer.newBuilder()
                    .setServerId(peerId)
                    .setGroup(RaftGroup.valueOf(groupId, peers()))
                    .setProperties(RatisSettings.of(config, snapshotAfterBytes))
                    .setParameters(RaftTransport.parameters(listener))
                    .setStateMachine(new RatisStateMachine(attached, snapshotAfterBytes))
                    .setOption(RaftStorage.StartupOption.RECOVER)
                    .build();
            server = built;
            built.start();
            requireSameVoters(built);
        } catch (IOException | RuntimeException e) {
            close();
            listener.close();
            throw new IOException("The coordinator cannot start from " + config.directory() + ": " + reason(e), e);
        }
        attached.reportFailureTo(onFatal);
    }

    @Override
    public void propose(byte[] entry, Runnable onFailure) {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(clientId)
                .setServerId(peerId)
                .setGroupId(groupId)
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
                    running.close();
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Raft did not stop cleanly.", e);
            }
        }
    }

    private CompletableFuture<Boolean> submit(RaftClientRequest request) {
        try {
            return requireNonNull(server).submitClientRequestAsync(request).thenApply(reply -> reply.isSuccess());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Ratis would keep the stored voters without a word, and new ones could then elect a second leader. */
    private void requireSameVoters(RaftServer built) throws IOException {
        Set<String> stored = idsOf(built.getDivision(groupId).getRaftConf().getAllPeers());
        if (!stored.equals(idsOf(peers()))) {
            throw new IOException("the cluster was formed with the voters " + stored + ", not " + idsOf(peers())
                    + ". Name the same voters as before.");
        }
    }

    private List<RaftPeer> peers() {
        return config.voters().entrySet().stream()
                .map(voter -> RaftPeer.newBuilder()
                        .setId(peerId(voter.getKey()))
                        .setAddress(voter.getValue().toString())
                        .build())
                .toList();
    }

    private static Set<String> idsOf(Collection<RaftPeer> peers) {
        return peers.stream().map(peer -> peer.getId().toString()).collect(Collectors.toCollection(TreeSet::new));
    }

    private static RaftPeerId peerId(int nodeId) {
        return RaftPeerId.valueOf(Integer.toString(nodeId));
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null
                ? reason(cause)
                : String.valueOf(failure.getMessage());
    }
}
