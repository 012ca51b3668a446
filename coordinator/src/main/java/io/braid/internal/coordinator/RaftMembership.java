package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.SetConfigurationRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.ProtoUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Both ends of the two requests with which a voter that has lost its log leaves the Raft configuration and enters it
 * again. Either succeeds once the change is committed, and is safe to repeat.
 *
 * <p>The removal is committed by a majority of all voters that does not include the one removed. After that, no
 * majority can rest on anything that it promised before.
 */
final class RaftMembership {
    private static final Logger LOG = LoggerFactory.getLogger(RaftMembership.class);
    private static final int TIMEOUT_MILLIS = 1000;
    private static final long REPORT_EVERY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final RaftPeers peers;
    private long nextReportNanos = System.nanoTime();

    RaftMembership(RaftPeers peers) {
        this.peers = peers;
    }

    /** Asks the leader to remove or add this voter. While that has not happened, it logs why now and then. */
    boolean request(int kind) {
        try {
            askLeader(kind);
            return true;
        } catch (IOException e) {
            if (System.nanoTime() - nextReportNanos >= 0) {
                nextReportNanos = System.nanoTime() + REPORT_EVERY_NANOS;
                LOG.warn("Node {} is waiting to rejoin the coordinators. {}", peers.self(), e.getMessage());
            }
            return false;
        }
    }

    private void askLeader(int kind) throws IOException {
        List<RaftStatus> others = peers.poll(peers.all(), TIMEOUT_MILLIS);
        long term = others.stream().mapToLong(RaftStatus::term).max().orElse(0);
        // A deposed leader could report a removal that has since been undone. A majority knows of its successor.
        if (kind == RaftTransport.REMOVE_VOTER && !peers.isMajority(others.size())) {
            throw new IOException("That takes a majority of the voters " + peers.all()
                    + " with their data, and the only ones that answer are "
                    + others.stream().map(RaftStatus::nodeId).toList() + ".");
        }
        RaftStatus leader = others.stream()
                .filter(voter -> voter.leading() && voter.term() == term)
                .findAny()
                .orElseThrow(() -> new IOException("The other voters have no leader."));
        SetConfigurationRequestProto request = SetConfigurationRequestProto.newBuilder()
                .setRpcRequest(peers.header(peers.self(), leader.nodeId()))
                .addAllPeers(ProtoUtils.toRaftPeerProtos(peers.describe(peers.all())))
                .build();
        peers.call(request.getRpcRequest(), kind, request);
    }

    /** Ratis sends a newcomer the log first, and changes the configuration only once it has caught up. */
    void answer(int kind, RaftServer.Division leader, SetConfigurationRequestProto request) throws IOException {
        int nodeId = requester(request);
        boolean running = !peers.poll(Set.of(nodeId), TIMEOUT_MILLIS).isEmpty();
        Set<Integer> before = RaftPeers.nodeIds(leader.getRaftConf().getCurrentPeers());
        Set<Integer> after = new TreeSet<>(before);
        if (kind == RaftTransport.ADD_VOTER) {
            if (!running) {
                throw new IOException("Node " + nodeId
                        + " does not answer at the address that coordinators gives on node " + peers.self() + ".");
            }
            after.add(nodeId);
        } else {
            if (running) {
                throw new IOException("Another node " + nodeId + " is running. Stop it, or correct node.id.");
            }
            after.remove(nodeId);
        }
        if (!peers.isMajority(after.size())) {
            throw new IOException("Other voters must finish rejoining first.");
        }
        change(leader, before, after);
    }

    private int requester(SetConfigurationRequestProto request) throws IOException {
        Set<Integer> named = RaftPeers.nodeIds(ProtoUtils.toRaftPeers(request.getPeersList()));
        int nodeId = RaftPeers.nodeId(request.getRpcRequest().getRequestorId());
        if (!named.equals(peers.all()) || !named.contains(nodeId) || nodeId == peers.self()) {
            throw new IOException("The voters are " + peers.all() + ", and node " + nodeId + " names " + named
                    + ". Correct coordinators or node.id.");
        }
        return nodeId;
    }

    private void change(RaftServer.Division leader, Set<Integer> before, Set<Integer> after) throws IOException {
        SetConfigurationRequest request = new SetConfigurationRequest(
                ClientId.randomId(),
                leader.getId(),
                peers.groupId(),
                0,
                SetConfigurationRequest.Arguments.newBuilder()
                        .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                        .setServersInCurrentConf(peers.describe(before))
                        .setServersInNewConf(peers.describe(after))
                        .build());
        try {
            RaftClientReply reply = leader.getRaftServer()
                    .setConfigurationAsync(request)
                    .copy()
                    .orTimeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            if (!reply.isSuccess()) {
                throw reply.getException();
            }
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new IOException(
                    cause instanceof TimeoutException ? "The change is under way." : cause.getMessage(), e);
        }
    }
}
