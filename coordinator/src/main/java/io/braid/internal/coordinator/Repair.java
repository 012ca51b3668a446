package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings each sealed segment to R verified copies on nodes that are not draining. A segment that is short of them has a
 * job, which waits in the queue of one target, runs, is set aside, or has nothing to do until a node changes.
 */
final class Repair {
    static final String EXAMINING = "The leader is still counting the copies of sealed segments.";

    /** How many segments are examined before the loop's other work gets a turn. */
    static final int SLICE = 500;

    private static final long SLICE_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final Logger LOG = LoggerFactory.getLogger(Repair.class);
    private static final int RESTORES_PER_TARGET = 2;

    /** Fewer may be a passing fault, which is no reason to warn, or to settle for a target in a worse rack. */
    private static final int FAILURES_TO_LAST = 3;

    private final Loop loop;
    private final ClusterState state;
    private final Liveness liveness;
    private final Peers peers;
    private final Proposals proposals;
    private final Trimmer trimmer;
    private final Trimmer runDropper;
    private final OncePerTurn starter;
    private final WarningDigest shortWarnings;
    private final WarningDigest failureWarnings;
    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private final Map<Integer, Target> targets = new TreeMap<>();
    private final Unexamined unexamined;

    /**
     * Whether each node was down, and draining, when its segments were last swept. Its other changes matter only to
     * jobs.
     */
    private final Map<Integer, List<Boolean>> sweptAs = new TreeMap<>();

    private boolean sliceScheduled;
    private long bytesDone;
    private boolean closed;

    /** No target is chosen while a backup is about to report, or the first to do so would be chosen in any rack. */
    private boolean awaiting;

    /** A run of a backup, for as long as it has work. */
    private static final class Target {
        final Node node;
        final Run run;
        final Connection connection;
        final TreeSet<Job> queue =
                new TreeSet<>(Comparator.<Job>comparingInt(job -> job.copies).thenComparingLong(job -> job.segmentId));
        int running;

        Target(Node node, Connection connection) {
            this.node = node;
            this.run = node.run();
            this.connection = connection;
        }
    }

    Repair(Loop loop, ClusterState state, Liveness liveness, Peers peers, Proposals proposals) {
        this.loop = loop;
        this.state = state;
        this.liveness = liveness;
        this.peers = peers;
        this.proposals = proposals;
        this.trimmer = new Trimmer(proposals, Command.TrimReplicas::new);
        this.runDropper = new Trimmer(proposals, Command.DropRuns::new);
        this.starter = new OncePerTurn(loop, this::startRestores);
        this.shortWarnings = new WarningDigest(loop, LOG::warn);
        this.failureWarnings = new WarningDigest(loop, LOG::warn);
        this.unexamined = new Unexamined(state.nodes, jobs.navigableKeySet());
        state.segments.observe(unexamined::add);
    }

    /** Call it after every change of the state, and every tick. */
    void refresh(List<Node> changedNodes) {
        for (Node node : changedNodes) {
            List<Boolean> standing = List.of(node.down, node.draining);
            if (!standing.equals(sweptAs.put(node.id(), standing))) {
                unexamined.addAllOn(node);
            }
            Target target = targets.get(node.id());
            if (target != null && (node.down || !target.run.equals(node.run()))) {
                targets.remove(node.id());
                target.connection.close();
            }
        }
        if (!changedNodes.isEmpty()) {
            awaiting = state.nodes.all().stream().anyMatch(liveness::isAwaited);
            unexamined.addJobs();
        }
        if (!sliceScheduled) {
            examineSlice();
        }
    }

    /** While this holds, segments may be short of copies without being listed, and no restore starts. */
    boolean isExamining() {
        return !unexamined.isEmpty();
    }

    void tick() {
        trimmer.tick();
        runDropper.tick();
        shortWarnings.tick();
        failureWarnings.tick();
    }

    void close() {
        closed = true;
        state.segments.observe(null);
        targets.values().forEach(target -> target.connection.close());
    }

    DescribeCluster.Repair progress() {
        List<Segment> left = shortSegments();
        long bytesLeft = left.stream()
                .mapToLong(segment -> (long) segment.length() * segment.missingCopies())
                .sum();
        return new DescribeCluster.Repair(left.size(), bytesLeft, bytesDone);
    }

    List<Segment> shortSegments() {
        return jobs.keySet().stream()
                .map(state.segments::find)
                .filter(segment -> segment != null && segment.missingCopies() > 0)
                .toList();
    }

    /** Why the last attempt failed, for each segment on which several in a row have, in order of id. */
    List<String> lastingFailures() {
        return jobs.values().stream()
                .filter(Job::keepsFailing)
                .map(job -> job.lastFailure)
                .toList();
    }

    /**
     * What would have to be given up of a sealed segment, or null unless the nodes that are up are known to lack some.
     */
    Command.@Nullable Cut lossOf(Segment segment) {
        if (segment.isUpOnlyOn(List.of())) {
            return new Command.Cut(segment.id(), segment.length(), 0, List.of());
        }
        Job job = jobs.get(segment.id());
        return job != null && job.cut != null && job.cut.fits(segment) ? job.cut : null;
    }

    /** An index run can be built again, so it waits for members that are down only as long as their places are held. */
    private boolean isSpentRun(Segment segment) {
        return segment.isRun()
                && segment.copies().isEmpty()
                && lossOf(segment) != null
                && segment.members().stream().allMatch(member -> !member.down || liveness.isAbsent(member));
    }

    private void examineSlice() {
        unexamined.drain(SLICE, this::examine);
        sliceScheduled = !closed && isExamining();
        if (sliceScheduled) {
            loop.schedule(SLICE_GAP_NANOS, this::examineSlice);
        } else if (!targets.isEmpty()) {
            starter.request();
        }
    }

    private void examine(long segmentId) {
        Job job = jobs.get(segmentId);
        if (closed || (job != null && job.running)) {
            return;
        }
        if (job != null) {
            job.leaveQueue();
        }
        Segment segment = state.segments.find(segmentId);
        trimmer.setDue(segmentId, segment != null && segment.hasSurplus());
        runDropper.setDue(segmentId, segment != null && isSpentRun(segment));
        if (segment == null || !segment.isSealed() || segment.isSettled()) {
            jobs.remove(segmentId);
            if (jobs.isEmpty()) {
                bytesDone = 0;
            }
            return;
        }
        job = jobs.computeIfAbsent(segmentId, Job::new);
        Node node =
                awaiting || job.setAside || lossOf(segment) != null ? null : chooseTarget(segment, job.failedTargets);
        if (node != null) {
            job.copies = segment.copies().size();
            job.target = targets.computeIfAbsent(node.id(), nodeId -> new Target(node, peers.connect(node)));
            job.target.queue.add(job);
            starter.request();
        }
    }

    /** {@code failed} has the targets that failed, the latest last. */
    private @Nullable Node chooseTarget(Segment segment, List<Node> failed) {
        int replicas = segment.log().slot.replicas();
        List<Node> candidates = new ArrayList<>(segment.members());
        candidates.removeIf(member -> segment.verified().contains(member) || !liveness.isReadyForRepair(member));
        List<Node> counted = segment.verified().stream()
                .filter(member -> !member.draining && !liveness.isAbsent(member))
                .toList();
        // When it is a source that fails, every backup would otherwise become a member in turn.
        if (counted.size() < replicas && candidates.size() <= replicas) {
            state.nodes.all().stream()
                    .filter(node -> !segment.members().contains(node) && liveness.isReadyForRepair(node))
                    .forEach(candidates::add);
        }
        return candidates.stream()
                .min(Comparator.<Node>comparingInt(failed::indexOf)
                        .thenComparing(node -> !segment.members().contains(node))
                        .thenComparing(node -> Racks.isShared(node, counted))
                        .thenComparingInt(this::workOf)
                        .thenComparingLong(node -> -liveness.freeBytes(node)))
                .orElse(null);
    }

    private int workOf(Node node) {
        Target target = targets.get(node.id());
        return target == null ? 0 : target.queue.size() + target.running;
    }

    private void startRestores() {
        if (isExamining()) {
            return;
        }
        for (Target target : List.copyOf(targets.values())) {
            while (!closed && target.running < RESTORES_PER_TARGET && !target.queue.isEmpty()) {
                target.queue.first().start(target);
            }
            if (target.running == 0 && target.queue.isEmpty()) {
                targets.remove(target.node.id());
                target.connection.close();
            }
        }
    }

    private final class Job implements Restore.Listener {
        final long segmentId;
        final List<Node> failedTargets = new ArrayList<>();
        final Backoff backoff = new Backoff(loop, 500, 10_000);
        int copies;
        int failuresInARow;
        String lastFailure = "";
        boolean running;
        boolean setAside;

        /** Where it is queued or running. */
        @Nullable
        Target target;

        /** What the last attempt that fell short found. */
        Command.@Nullable Cut cut;

        Job(long segmentId) {
            this.segmentId = segmentId;
        }

        boolean keepsFailing() {
            return failuresInARow >= FAILURES_TO_LAST;
        }

        void leaveQueue() {
            if (target != null) {
                target.queue.remove(this);
                target = null;
                starter.request();
            }
        }

        void start(Target chosen) {
            chosen.queue.remove(this);
            chosen.running++;
            running = true;
            new Restore(state.segments, proposals, chosen.connection, segmentId, chosen.node, this).start();
        }

        @Override
        public void onRestored(int bytes) {
            bytesDone += bytes;
            cut = null;
            failuresInARow = 0;
            backoff.reset();
            finish();
        }

        @Override
        public void onShort(Command.Cut found) {
            Segment segment = state.segments.find(segmentId);
            if (segment != null && segment.missingCopies() == 0) {
                // This is a drain, and nothing counts as lost until the sources have reported their damage.
                onFailed(ErrorCode.DAMAGED.because("Its copies end at byte " + found.keptBytes() + "."));
                return;
            }
            if (segment != null && segment.isLink()) {
                shortWarnings.add(
                        "No node that is up has segment " + segmentId + " beyond byte " + found.keptBytes() + ".");
            }
            cut = found;
            failuresInARow = 0;
            finish();
        }

        @Override
        public void onFailed(Failure failure) {
            Node node = requireNonNull(target).node;
            lastFailure = "Node " + node.id() + " did not restore segment " + segmentId + ": " + failure.message();
            if (++failuresInARow == FAILURES_TO_LAST) {
                failureWarnings.add(lastFailure);
            }
            if (keepsFailing()) {
                failedTargets.remove(node);
                failedTargets.add(node);
            }
            setAside = true;
            backoff.retry(() -> {
                setAside = false;
                examine(segmentId);
            });
            finish();
        }

        private void finish() {
            requireNonNull(target).running--;
            running = false;
            examine(segmentId);
        }
    }
}
