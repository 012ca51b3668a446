package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * A simulated group of voters. Its committed log and its snapshots outlive their processes. It has one leader at a
 * time, which commits after a delay while it reaches a majority. A proposal that is in flight when its leader is lost
 * may or may not be committed, and a deposed leader goes on believing that it leads for a while.
 *
 * <p>Make one for a cluster, and {@link #join} it from each run of a voter's process.
 */
public final class SimConsensus {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MAX_COMMIT_NANOS = 5_000_000;

    private final Simulator simulator;
    private final int voterCount;
    private final Map<Integer, Voter> voters = new TreeMap<>();
    private final Map<Integer, Stored> snapshots = new TreeMap<>();
    private final Set<Integer> isolated = new TreeSet<>();
    private final List<byte[]> log = new ArrayList<>();
    private final Deque<byte[]> proposals = new ArrayDeque<>();
    private Voter leader;
    private int lastLeaderId = -1;
    private long electionAtNanos;

    private record Stored(int entries, byte[] bytes) {}

    public SimConsensus(Simulator simulator, int voterCount) {
        this.simulator = simulator;
        this.voterCount = voterCount;
        simulator.after(TICK_NANOS, this::tick);
    }

    /** The consensus for one run of a voter, which takes part from {@link Coordinator#start} until its process dies. */
    public Consensus join(int nodeId, SimLoop loop) {
        return new Voter(nodeId, loop);
    }

    /** The node that can commit, or -1. It may not have heard so yet. */
    public int leaderId() {
        return leader == null ? -1 : leader.nodeId;
    }

    /**
     * Cuts a voter off from the others, or lets it back. Partitions of the simulated network do not reach the group.
     */
    public void setIsolated(int nodeId, boolean cutOff) {
        if (cutOff) {
            isolated.add(nodeId);
        } else {
            isolated.remove(nodeId);
        }
    }

    /** Ends the leader's term, as a needless election does. */
    public void deposeLeader() {
        if (leader != null) {
            Voter deposed = leader;
            while (!proposals.isEmpty() && simulator.random().nextBoolean()) {
                log.add(proposals.poll());
            }
            proposals.clear();
            leader = null;
            electionAtNanos =
                    simulator.nanoTime() + TICK_NANOS * simulator.random().nextInt(1, 20);
            simulator.after(TICK_NANOS * simulator.random().nextInt(30), deposed::learnOfLoss);
        }
    }

    /** How many entries have been committed. */
    public int entries() {
        return log.size();
    }

    private List<Voter> reachable() {
        return voters.values().stream().filter(Voter::isReachable).toList();
    }

    private boolean canCommit() {
        return leader != null && leader.isReachable() && 2 * reachable().size() > voterCount;
    }

    private void tick() {
        List<Voter> reachable = reachable();
        if (canCommit()) {
            commitNext();
            reachable.forEach(Voter::catchUp);
        } else if (leader != null) {
            deposeLeader();
        } else if (2 * reachable.size() > voterCount && simulator.nanoTime() >= electionAtNanos) {
            elect(reachable);
        }
        simulator.after(TICK_NANOS, this::tick);
    }

    private void elect(List<Voter> candidates) {
        leader = candidates.get(simulator.random().nextInt(candidates.size()));
        lastLeaderId = leader.nodeId;
        leader.takeOver();
    }

    private void commitNext() {
        if (canCommit() && !proposals.isEmpty()) {
            log.add(proposals.poll());
            reachable().forEach(Voter::catchUp);
        }
    }

    private final class Voter implements Consensus {
        private final int nodeId;
        private final SimLoop loop;
        private StateMachine stateMachine;

        /** How many entries have been queued on the loop. */
        private int delivered;

        Voter(int nodeId, SimLoop loop) {
            this.nodeId = nodeId;
            this.loop = loop;
        }

        @Override
        public void attach(StateMachine attached) {
            stateMachine = attached;
            voters.put(nodeId, this);
            if (snapshots.containsKey(nodeId)) {
                restore(snapshots.get(nodeId));
            }
        }

        @Override
        public void propose(byte[] entry, Runnable onFailure) {
            assertThat(entry.length).isLessThanOrEqualTo(MAX_ENTRY_BYTES);
            if (leader == this) {
                proposals.add(entry);
                simulator.after(simulator.random().nextInt(MAX_COMMIT_NANOS), SimConsensus.this::commitNext);
            } else {
                simulator.after(TICK_NANOS, () -> loop.execute(onFailure));
            }
        }

        @Override
        public void onVoterGone(int goneId) {
            if (leader != null && leader.nodeId == goneId && !leader.isReachable()) {
                deposeLeader();
            }
            if (leader == null && lastLeaderId == goneId) {
                electionAtNanos = simulator.nanoTime();
            }
        }

        @Override
        public void handOver(Runnable then) {
            List<Voter> others =
                    reachable().stream().filter(voter -> voter != this).toList();
            if (leader == this && canCommit() && !others.isEmpty()) {
                deposeLeader();
                learnOfLoss();
                elect(others);
            }
            loop.execute(then);
        }

        boolean isReachable() {
            return loop.process().isAlive() && !loop.process().isPaused() && !isolated.contains(nodeId);
        }

        void takeOver() {
            loop.execute(() -> stateMachine.onLeadership(false));
            deliverLog();
            loop.execute(() -> stateMachine.onLeadership(true));
        }

        void learnOfLoss() {
            if (leader != this) {
                loop.execute(() -> stateMachine.onLeadership(false));
            }
        }

        /** A follower that is behind the leader's snapshot is sent that, as if the log before it had been purged. */
        void catchUp() {
            if (delivered == log.size()) {
                return;
            }
            learnOfLoss();
            Stored leaders = snapshots.get(leader.nodeId);
            if (leaders != null && leaders.entries() > delivered) {
                snapshots.put(nodeId, leaders);
                restore(leaders);
            }
            deliverLog();
        }

        private void deliverLog() {
            while (delivered < log.size()) {
                byte[] entry = log.get(delivered++);
                loop.execute(() -> stateMachine.apply(entry));
                if (simulator.random().nextInt(20) == 0) {
                    int entries = delivered;
                    loop.execute(() -> snapshot(entries));
                }
            }
        }

        private void snapshot(int entries) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try {
                stateMachine.snapshot(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            snapshots.put(nodeId, new Stored(entries, out.toByteArray()));
        }

        private void restore(Stored stored) {
            delivered = stored.entries();
            loop.execute(() -> {
                try {
                    stateMachine.restore(new ByteArrayInputStream(stored.bytes()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
