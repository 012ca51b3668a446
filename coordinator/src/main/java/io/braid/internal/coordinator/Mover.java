package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries out a plan's moves: those of one log in order, and a few at a time from each broker. */
final class Mover {
    private static final int MOVES_PER_BROKER = 4;
    private static final int SERVE_SECONDS = 20;

    /** How a move ended. One of these is called, once, unless the move is cancelled before it starts. */
    interface Listener {
        /** {@code lanes} is 0 for a whole log. */
        void onMoved(Move move, int lanes);

        void onFailed(Move move, Failure failure);
    }

    private final Loop loop;
    private final ClusterState state;
    private final Liveness liveness;
    private final Peers peers;
    private final Proposals proposals;
    private final Listener listener;
    private final List<Step> steps = new ArrayList<>();

    private enum Phase {
        QUEUED,
        PROPOSING,
        AWAITING_TARGET,
        SHEDDING
    }

    Mover(Loop loop, ClusterState state, Liveness liveness, Peers peers, Proposals proposals, Listener listener) {
        this.loop = loop;
        this.state = state;
        this.liveness = liveness;
        this.peers = peers;
        this.proposals = proposals;
        this.listener = listener;
    }

    void start(List<Move> moves) {
        moves.forEach(move -> steps.add(new Step(move)));
        tick();
    }

    boolean isBusy() {
        return !steps.isEmpty();
    }

    void tick() {
        List.copyOf(steps).forEach(Step::advance);
    }

    void cancelQueued() {
        steps.removeIf(step -> step.phase == Phase.QUEUED);
    }

    void close() {
        List<Step> ended = List.copyOf(steps);
        steps.clear();
        ended.forEach(Step::disconnect);
    }

    private final class Step {
        final Move move;
        final int epoch;
        Phase phase = Phase.QUEUED;
        long startNanos;

        @Nullable
        Connection connection;

        Step(Move move) {
            this.move = move;
            this.epoch = move.log().epoch;
        }

        void advance() {
            if (!move.isWhole() && move.log().epoch != epoch) {
                fail(ErrorCode.UNAVAILABLE.because("The log has changed hands."));
            } else if (phase == Phase.QUEUED && mayStart()) {
                phase = Phase.PROPOSING;
                startNanos = loop.nanoTime();
                proposals.write(
                        move.isWhole()
                                ? new Command.Rehome(move.log().id, epoch, move.target())
                                : new Command.OpenLog(move.target()),
                        Reply.of(done -> phase = Phase.AWAITING_TARGET, this::fail));
            } else if (phase == Phase.AWAITING_TARGET) {
                awaitTarget();
            }
        }

        boolean mayStart() {
            int fromSource = 0;
            for (Step earlier : steps.subList(0, steps.indexOf(this))) {
                Move other = earlier.move;
                boolean fillsTarget = other.isWhole() && other.target().equals(move.target());
                if (other.log().equals(move.log()) || (fillsTarget && !move.isWhole())) {
                    return false;
                }
                fromSource += other.source().equals(move.source()) ? 1 : 0;
            }
            return fromSource < MOVES_PER_BROKER;
        }

        void awaitTarget() {
            Log target = move.isWhole()
                    ? state.logs.find(move.log().id)
                    : state.nodes.get(move.target().brokerId()).sharedLogs.get(move.target());
            if (target == null || loop.nanoTime() - startNanos > TimeUnit.SECONDS.toNanos(SERVE_SECONDS)) {
                fail(ErrorCode.UNAVAILABLE.because(
                        "The new log is gone, or was not served in " + SERVE_SECONDS + " s."));
            } else if (liveness.isServed(target) && move.isWhole()) {
                succeed(0);
            } else if (liveness.isServed(target)) {
                phase = Phase.SHEDDING;
                connection = peers.connect(move.source());
                connection.call(
                        new ShedLanes(move.log().id, epoch, target.id, move.permille(), move.byTraffic()),
                        result -> succeed(result.lanes()),
                        this::fail);
            }
        }

        void succeed(int lanes) {
            if (end()) {
                listener.onMoved(move, lanes);
            }
        }

        void fail(Failure failure) {
            if (end()) {
                listener.onFailed(move, failure);
            }
        }

        boolean end() {
            boolean first = steps.remove(this);
            disconnect();
            return first;
        }

        void disconnect() {
            Connection open = connection;
            connection = null;
            if (open != null) {
                // This may be inside the connection's own callback.
                loop.execute(open::close);
            }
        }
    }
}
