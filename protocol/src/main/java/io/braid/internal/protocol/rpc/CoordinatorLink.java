package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Request;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reaches whichever voter leads. A call goes round the voters once, as long as each is sure to have done nothing;
 * retrying after that, or after an unknown outcome, is the caller's decision.
 */
public final class CoordinatorLink implements Endpoint {
    private final List<Endpoint> voters;
    private int presumedLeader;

    public CoordinatorLink(List<? extends Endpoint> voters) {
        this.voters = List.copyOf(voters);
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        payload.release();
        attempt(request, reply, presumedLeader, voters.size(), 0);
    }

    /** That voter says that it leads. Whatever waits for another may be waiting for a dead one, and fails now. */
    public void follow(int voter) {
        presumedLeader = voter;
        for (int i = 0; i < voters.size(); i++) {
            if (i != voter && voters.get(i) instanceof Connection other) {
                other.giveUp("The coordinators have a new leader.");
            }
        }
    }

    private <R> void attempt(Request<R> request, Reply<R> reply, int voter, int votersLeft, int heard) {
        Consumer<R> onResponse = response -> {
            presumedLeader = voter;
            reply.ok(response);
        };
        voters.get(voter).call(request, onResponse, failure -> {
            int next = (voter + 1) % voters.size();
            int nowHeard = heard + (failure.is(ErrorCode.NOT_LEADER) ? 1 : 0);
            boolean didNothing =
                    nowHeard > heard || failure.is(ErrorCode.UNREACHABLE) || failure.is(ErrorCode.WRONG_CLUSTER);
            if (presumedLeader == voter && (didNothing || failure.is(ErrorCode.DISCONNECTED))) {
                presumedLeader = next;
            }
            if (!didNothing) {
                reply.fail(failure);
            } else if (votersLeft > 1) {
                attempt(request, reply, next, votersLeft - 1, nowHeard);
            } else {
                reply.fail(ErrorCode.UNAVAILABLE.because(explainNoLeader(nowHeard)));
            }
        });
    }

    private String explainNoLeader(int heard) {
        int majority = voters.size() / 2 + 1;
        return heard >= majority
                ? "The coordinators have no leader yet."
                : "The coordinators have no leader: " + heard + " of the " + voters.size()
                        + " can be reached, and it takes " + majority + ". Start the others.";
    }
}
