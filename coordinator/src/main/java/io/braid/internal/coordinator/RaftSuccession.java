package io.braid.internal.coordinator;

import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a new leader without an election time-out. Its calls block. Whenever they achieve nothing, that time-out still
 * does the job.
 */
final class RaftSuccession {
    static final int HAND_OVER_MILLIS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(RaftSuccession.class);
    private static final int POLL_TIMEOUT_MILLIS = 250;
    private static final int SILENCE_MILLIS = 1500;
    private static final long SETTLE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long GIVE_UP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final RaftServer.Division division;
    private final RaftPeers peers;
    private final AtomicBoolean replacing = new AtomicBoolean();

    RaftSuccession(RaftServer.Division division, RaftPeers peers) {
        this.division = division;
        this.peers = peers;
    }

    /** Has a successor elected if {@code gone} is this voter's leader, and really is gone. */
    void replace(int gone) {
        long term = division.getInfo().getCurrentTerm();
        if (!follows(gone, term) || !replacing.compareAndSet(false, true)) {
            return;
        }
        long start = System.nanoTime();
        try {
            while (follows(gone, term) && System.nanoTime() - start < GIVE_UP_NANOS) {
                if (hasStoppedLeading(gone)) {
                    elect(gone, term, voter -> true);
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        } finally {
            replacing.set(false);
        }
    }

    /**
     * Replaces a leader that has fallen silent, until the voter closes. Ratis looks at its timer only once per election
     * time-out, so by itself it can take two of them to notice.
     */
    void watchForSilence() {
        while (division.getInfo().isAlive()) {
            long term = division.getInfo().getCurrentTerm();
            RaftPeerId leaderId = division.getInfo().getLeaderId();
            long leftMillis = SILENCE_MILLIS - RaftStatus.silenceMillis(division.getInfo());
            if (leftMillis <= 0 && leaderId != null) {
                int leader = RaftPeers.nodeId(leaderId.toByteString());
                if (peers.poll(Set.of(leader), POLL_TIMEOUT_MILLIS).isEmpty() && follows(leader, term)) {
                    elect(leader, term, RaftStatus::deserted);
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(leftMillis > 0 ? leftMillis : SILENCE_MILLIS));
        }
    }

    /** Returns when another voter leads, or none can. */
    void handOver() {
        if (!division.getInfo().isLeader()) {
            return;
        }
        RaftStatus.mostUpToDate(peers.poll(members(), POLL_TIMEOUT_MILLIS)).ifPresent(successor -> {
            try {
                division.getRaftServer()
                        .transferLeadership(new TransferLeadershipRequest(
                                ClientId.randomId(),
                                division.getId(),
                                peers.groupId(),
                                0,
                                RaftPeers.peerId(successor.nodeId()),
                                HAND_OVER_MILLIS));
            } catch (IOException e) {
                LOG.info("Voter {} did not take over: {}", successor.nodeId(), e.getMessage());
            }
        });
    }

    private boolean follows(int leader, long term) {
        return division.getInfo().isAlive()
                && division.getInfo().isFollower()
                && division.getInfo().getCurrentTerm() == term
                && RaftPeers.peerId(leader).equals(division.getInfo().getLeaderId());
    }

    /** A nominee skips the pre-vote and would depose a live leader, so one missing answer is not proof enough. */
    private boolean hasStoppedLeading(int leader) {
        try {
            return !peers.status(leader).leading();
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    /** Looks twice, since the leader's last entry may still be on its way into a follower's log. */
    private void elect(int leader, long term, Predicate<RaftStatus> consents) {
        List<RaftStatus> before = survivors(leader);
        LockSupport.parkNanos(SETTLE_NANOS);
        List<RaftStatus> survivors = survivors(leader);
        if (survivors.equals(before)
                && survivors.size() > members().size() / 2
                && survivors.stream().allMatch(consents)
                && survivors.stream().noneMatch(voter -> voter.leading() || voter.term() > term)) {
            RaftStatus.mostUpToDate(survivors).ifPresent(successor -> nominate(successor.nodeId(), leader, term));
        }
    }

    private List<RaftStatus> survivors(int leader) {
        Set<Integer> followers = new TreeSet<>(members());
        followers.remove(leader);
        List<RaftStatus> survivors = new ArrayList<>(peers.poll(followers, POLL_TIMEOUT_MILLIS));
        survivors.add(RaftStatus.of(peers.self(), division));
        return survivors;
    }

    /**
     * Asks in the old leader's name, as that would have for a hand-over. Every survivor nominates the same voter, and
     * Ratis heeds only the first, because standing ends the term that the request names.
     */
    private void nominate(int successor, int leader, long term) {
        StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.newBuilder()
                .setServerRequest(peers.header(leader, successor))
                .setLeaderLastEntry(TermIndex.valueOf(term, 0).toProto())
                .build();
        try {
            peers.call(request.getServerRequest(), RaftTransport.START_ELECTION, request);
        } catch (IOException e) {
            LOG.debug("Voter {} cannot be nominated.", successor, e);
        }
    }

    private Set<Integer> members() {
        return RaftPeers.nodeIds(division.getRaftConf().getCurrentPeers());
    }
}
