package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What this leader has heard from the nodes, and since when each has been as it is. */
final class Liveness {
    static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long JUST_STARTED_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final CoordinatorConfig config;
    private final Loop loop;
    private final Nodes nodes;
    private final Peers peers;
    private final Proposals proposals;
    private final AtomicLong failovers;
    private final Map<Integer, Member> members = new TreeMap<>();
    private long lastTickNanos;

    /** All that repair asks of a node. */
    private record Standing(Run run, boolean down, boolean draining, boolean absent, boolean ready, boolean awaited) {}

    private static final class Member {
        final Pulse pulse;
        boolean down;
        boolean restarted;
        long sinceNanos;

        @Nullable
        Standing standing;

        Member(Pulse pulse, boolean down, long sinceNanos) {
            this.pulse = pulse;
            this.down = down;
            this.sinceNanos = sinceNanos;
        }
    }

    Liveness(CoordinatorConfig config, Loop loop, Nodes nodes, Peers peers, Proposals proposals, AtomicLong failovers) {
        this.failovers = failovers;
        this.config = config;
        this.loop = loop;
        this.nodes = nodes;
        this.peers = peers;
        this.proposals = proposals;
        this.lastTickNanos = loop.nanoTime();
    }

    /** Call it after every change of the state, and every tick. Returns the nodes that repair must look at again. */
    List<Node> refresh() {
        List<Node> changed = new ArrayList<>();
        for (int nodeId : List.copyOf(members.keySet())) {
            if (!nodes.contains(nodeId)) {
                requireNonNull(members.remove(nodeId)).pulse.close();
                changed.add(nodes.get(nodeId));
            }
        }
        for (Node node : nodes.all()) {
            Member member = members.get(node.id());
            if (member == null || !member.pulse.run.equals(node.run())) {
                if (member != null) {
                    member.pulse.close();
                }
                Pulse pulse = new Pulse(node, config.failureTimeout(), peers, proposals);
                boolean restarted = member != null;
                member = new Member(pulse, node.down, loop.nanoTime());
                member.restarted = restarted;
                members.put(node.id(), member);
            } else if (member.down != node.down) {
                member.down = node.down;
                failovers.addAndGet(node.down && !node.leaving ? 1 : 0);
                member.sinceNanos = loop.nanoTime();
            }
            Standing standing = new Standing(
                    node.run(), node.down, node.draining, isAbsent(node), isReadyForRepair(node), isAwaited(node));
            if (!standing.equals(member.standing)) {
                member.standing = standing;
                changed.add(node);
            }
        }
        return changed;
    }

    void tick() {
        boolean stalled = loop.nanoTime() - lastTickNanos > 2 * TICK_NANOS;
        lastTickNanos = loop.nanoTime();
        boolean cutOff = seemsCutOff();
        members.values().forEach(member -> member.pulse.tick(TICK_NANOS, stalled, cutOff));
    }

    void close() {
        members.values().forEach(member -> member.pulse.close());
    }

    Pulse pulse(Node node) {
        return member(node).pulse;
    }

    /** The latest heartbeat of the node's present run, unless it is stale. */
    @Nullable
    Heartbeat heartbeat(Node node) {
        return pulse(node).heartbeat();
    }

    /** Whether it is up, and this leader has had a heartbeat that says so. */
    boolean isUp(Node node) {
        return !node.down && heartbeat(node) != null;
    }

    /** Whether it is up, or has had too little time to say so. A new leader has heard from nobody. */
    boolean isPresumedUp(Node node) {
        return isUp(node)
                || (!node.down && unchangedNanos(node) < config.failureTimeout().toNanos());
    }

    /** Whether it is up, in a run that registered with this leader a moment ago. */
    boolean hasJustStarted(Node node) {
        return !node.down && member(node).restarted && unchangedNanos(node) < JUST_STARTED_NANOS;
    }

    boolean isReadyForRepair(Node node) {
        return node.takesReplicas() && isUp(node);
    }

    /** Whether it is a backup whose first heartbeat should be on its way. */
    boolean isAwaited(Node node) {
        return node.takesReplicas()
                && heartbeat(node) == null
                && unchangedNanos(node) < config.failureTimeout().toNanos();
    }

    /** Whether it has been down for so long that its replicas are to be made again. */
    boolean isAbsent(Node node) {
        return node.down && unchangedNanos(node) >= config.repairDelay().toNanos();
    }

    /** How long this leader has known the run to be up, or to be down. */
    long unchangedNanos(Node node) {
        return loop.nanoTime() - member(node).sinceNanos;
    }

    boolean isServed(Log log) {
        Heartbeat heartbeat = heartbeat(log.broker);
        return !log.broker.down
                && heartbeat != null
                && log.handedOverBy == Log.NOBODY
                && Arrays.stream(heartbeat.servingLogs()).anyMatch(logId -> logId == log.id);
    }

    long freeBytes(Node node) {
        Heartbeat heartbeat = heartbeat(node);
        return heartbeat != null ? heartbeat.freeBytes() : node.registration.freeBytes();
    }

    /** Whether most of the other nodes that are heard are heard one way only, which puts the fault at this end. */
    private boolean seemsCutOff() {
        int balance = 0;
        for (Member member : members.values()) {
            if (member.pulse.run.nodeId() != config.nodeId() && !member.pulse.isSilent()) {
                balance += member.pulse.isOneWay() ? 1 : -1;
            }
        }
        return balance > 0;
    }

    private Member member(Node node) {
        return requireNonNull(members.get(node.id()));
    }
}
