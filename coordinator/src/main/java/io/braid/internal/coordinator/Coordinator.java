package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One voter: a copy of the cluster's state and, while it leads, the answers to requests. It lives on one loop. */
public final class Coordinator implements Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private final CoordinatorConfig config;
    private final Loop loop;
    private final Consensus consensus;
    private final Peers peers;
    private final Follower follower;
    private final LeaderGauges gauges = new LeaderGauges();
    private ClusterState state = new ClusterState();
    private @Nullable Leader leader;

    public Coordinator(CoordinatorConfig config, Loop loop, Network network, Consensus consensus) {
        this.config = config;
        this.loop = loop;
        this.consensus = consensus;
        this.peers = new Peers(config, loop, network);
        this.follower = new Follower(config, peers, consensus);
    }

    /** Call it on any thread, before the consensus starts. */
    public void start() {
        consensus.attach(new Replica());
    }

    public LeaderGauges gauges() {
        return gauges;
    }

    /** Passes leadership on if this voter has it. Call it on the loop, where {@code then} runs either way, soon. */
    public void handOver(Runnable then) {
        consensus.handOver(then);
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        payload.release();
        if (leader == null) {
            reply.fail(notLeader());
        } else {
            leader.answer(request, reply);
        }
    }

    private Failure notLeader() {
        return ErrorCode.NOT_LEADER.because("Node " + config.nodeId() + " does not lead the coordinators.");
    }

    private final class Replica implements Consensus.StateMachine {
        @Override
        public void apply(byte[] entry) {
            CommandBatch batch = CommandBatch.decode(entry);
            List<Object> outcomes = batch.commands().stream().map(state::apply).toList();
            if (leader != null) {
                leader.onApplied(batch.token(), outcomes);
            } else {
                follower.watch(state.nodes);
            }
        }

        @Override
        public void onLeadership(boolean leading) {
            Leader present = leader;
            gauges.leading = leading;
            if (leading && present == null) {
                LOG.info("Node {} leads the coordinators.", config.nodeId());
                follower.stop();
                leader = new Leader(config, loop, peers, consensus, state, gauges);
            } else if (!leading && present != null) {
                LOG.info("Node {} no longer leads the coordinators.", config.nodeId());
                leader = null;
                present.resign(notLeader());
                follower.watch(state.nodes);
            }
        }

        @Override
        public void snapshot(OutputStream out) throws IOException {
            Snapshot.write(state, out);
        }

        @Override
        public void restore(InputStream in) throws IOException {
            onLeadership(false);
            // The heap may have no room for two states.
            follower.stop();
            state = new ClusterState();
            state = Snapshot.read(in);
            follower.watch(state.nodes);
        }
    }
}
