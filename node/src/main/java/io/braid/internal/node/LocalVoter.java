package io.braid.internal.node;

import io.braid.internal.coordinator.Coordinator;
import io.braid.internal.coordinator.CoordinatorConfig;
import io.braid.internal.coordinator.RaftGuard;
import io.braid.internal.coordinator.RatisConfig;
import io.braid.internal.coordinator.RatisConsensus;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's coordinator on Ratis, and what the data folder records of it. The node's main thread owns it. */
final class LocalVoter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalVoter.class);

    private final DataDirectory directory;
    private final RatisConfig config;
    private final RatisConsensus consensus;
    private final Roles.LocalCoordinator coordinator;

    /** The voters' ids. Their addresses are left out, since a replacement may have another. */
    private final String group;

    LocalVoter(
            NodeSettings settings,
            List<Integer> voterIds,
            RaftGuard guard,
            DataDirectory directory,
            Station station,
            Consumer<Throwable> onFatal) {
        String clusterId = directory.identity().clusterId();
        Map<Integer, Address> voters = new TreeMap<>();
        settings.coordinators().forEach(voter -> voters.put(voter.nodeId(), voter.raftAddress()));
        this.directory = directory;
        this.group = voters.keySet().stream().map(String::valueOf).collect(Collectors.joining(","));
        this.config = new RatisConfig(
                clusterId, settings.nodeId(), voters, settings.listen().host(), directory.coordinator(), guard);
        this.consensus = new RatisConsensus(config, station.loop(), onFatal);
        Coordinator service = new Coordinator(
                new CoordinatorConfig(
                        clusterId,
                        settings.nodeId(),
                        voterIds,
                        settings.failureTimeout(),
                        settings.repairDelay(),
                        settings.autoBalance()),
                station.loop(),
                station.network(),
                consensus);
        this.coordinator = new Roles.LocalCoordinator(service, station.loop());
    }

    /** A voter that has lost its log does not vote yet: {@link #rejoin} takes it on from here. */
    Roles.LocalCoordinator start() throws IOException {
        checkFolder();
        directory.create(directory.coordinator());
        CompletableFuture.runAsync(coordinator.service()::start, coordinator.loop())
                .join();
        if (directory.identity().isRejoining()) {
            LOG.info("Node {} has lost its Raft log, and asks the other coordinators for theirs.", config.nodeId());
        } else {
            consensus.start();
            directory.store(directory.identity().votingWith(group));
        }
        return coordinator;
    }

    /** Gets as far as it can in a few seconds. Returns whether this node is one of the voters now. */
    boolean rejoin() throws IOException {
        if (directory.identity().isRejoining() && consensus.rejoin()) {
            directory.store(directory.identity().votingWith(group));
            LOG.info("Node {} has rejoined the coordinators.", config.nodeId());
        }
        return !directory.identity().isRejoining();
    }

    @Override
    public void close() {
        consensus.close();
    }

    private void checkFolder() throws IOException {
        Identity identity = directory.identity();
        if (identity.hasVoted() && !identity.isRejoining() && !identity.voters().equals(group)) {
            throw directory.refusal("was written by cluster " + identity.clusterId()
                    + ", whose coordinators are the nodes " + identity.voters() + ", not " + group
                    + ". Give the node its own folder, or if this is its own, name the same coordinators as before.");
        }
        if (identity.hasVoted() && !config.hasLog()) {
            if (config.voters().size() == 1) {
                throw directory.refusal(
                        "has lost its coordinator folder, and no other coordinator has a copy. Restore it.");
            }
            directory.store(identity.rejoining());
        }
    }
}
