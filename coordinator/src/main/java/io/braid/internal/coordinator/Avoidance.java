package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.runtime.Loop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The backups that brokers have found slow or failing although they are up. A complaint counts only for the logs of the
 * broker that made it, since the fault may be that broker's, and only for the present runs of the two.
 */
final class Avoidance {
    /** A broker goes on naming a backup after one failure, and its other logs meet the same fault a little later. */
    private static final long ECHO_NANOS = TimeUnit.MILLISECONDS.toNanos(AdvanceLog.AVOID_MILLIS + 2000);

    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final long FORGIVEN_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Loop loop;
    private final Nodes nodes;
    private final Liveness liveness;
    private final Map<Link, Ban> bans = new HashMap<>();

    private record Link(Run broker, Run backup) {}

    private record Ban(long endNanos, long lengthNanos) {}

    Avoidance(Loop loop, Nodes nodes, Liveness liveness) {
        this.loop = loop;
        this.nodes = nodes;
        this.liveness = liveness;
    }

    void onComplaint(Node broker, int[] backupIds) {
        for (int backupId : backupIds) {
            if (nodes.contains(backupId)) {
                ban(broker, nodes.get(backupId));
            }
        }
    }

    void tick() {
        bans.values().removeIf(ban -> loop.nanoTime() - ban.endNanos() >= FORGIVEN_NANOS);
    }

    boolean avoids(Node broker, Node backup) {
        Ban ban = bans.get(new Link(broker.run(), backup.run()));
        return ban != null && loop.nanoTime() - ban.endNanos() < 0;
    }

    /** The ids of the brokers that are up and avoid {@code backup}. */
    List<Integer> brokersAvoiding(Node backup) {
        return nodes.all().stream()
                .filter(broker -> !broker.down && avoids(broker, backup))
                .map(Node::id)
                .toList();
    }

    private void ban(Node broker, Node backup) {
        // A complaint about a node that has just come back is about its absence.
        if (backup.takesReplicas() && liveness.unchangedNanos(backup) >= ECHO_NANOS && !avoids(broker, backup)) {
            Link link = new Link(broker.run(), backup.run());
            Ban last = bans.get(link);
            long lengthNanos = last == null ? FIRST_NANOS : Math.min(LONGEST_NANOS, 2 * last.lengthNanos());
            bans.put(link, new Ban(loop.nanoTime() + lengthNanos, lengthNanos));
        }
    }
}
