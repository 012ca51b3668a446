package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveNames;
import io.braid.internal.protocol.message.WatchAccounts;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** A leader's answers about users. A change is answered once the nodes that are up have it, so it holds everywhere. */
final class AccountDesk {
    private static final int MAX_WAIT_MILLIS = 30_000;

    /** Below the time for which a node waits for an answer that it passes on. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private record Watch(WatchAccounts request, Reply<WatchAccounts.Result> reply, Loop.Timer deadline) {}

    private record Change(long version, ChangeUser.Result result, Reply<ChangeUser.Result> reply) {}

    private final Loop loop;
    private final ClusterState state;
    private final Proposals proposals;

    /** By node, as is the version that each has last said it has. */
    private final Map<Integer, Watch> watches = new TreeMap<>();

    private final Map<Integer, Long> heard = new HashMap<>();
    private final Map<Change, Loop.Timer> unheard = new LinkedHashMap<>();

    AccountDesk(Loop loop, ClusterState state, Proposals proposals) {
        this.loop = loop;
        this.state = state;
        this.proposals = proposals;
    }

    /** Returns false when the request is not about users or their permissions. */
    boolean answer(Request<?> request, Reply<?> reply) {
        if (request instanceof ChangeUser change) {
            Accounts.check(change);
            proposals.write(
                    new Command.SetUser(change),
                    Reply.<ChangeUser.Result>of(result -> spread(result, reply.to(change)), reply::fail));
        } else if (request instanceof ListUsers list) {
            proposals.read(() -> state.accounts.list(list), reply.to(list));
        } else if (request instanceof WatchAccounts watch) {
            watch(watch, reply.to(watch));
        } else if (request instanceof ResolveNames resolve) {
            proposals.read(() -> resolve(resolve), reply.to(resolve));
        } else {
            return false;
        }
        return true;
    }

    void onApplied() {
        for (Watch watch : List.copyOf(watches.values())) {
            if (watch.request.version() != state.accounts.version()) {
                end(watch.request.nodeId());
            }
        }
        releaseHeard();
    }

    void resign(Failure notLeader) {
        for (Watch watch : watches.values()) {
            watch.deadline.cancel();
            watch.reply.fail(notLeader);
        }
        watches.clear();
        List.copyOf(unheard.keySet()).forEach(this::release);
    }

    private void watch(WatchAccounts request, Reply<WatchAccounts.Result> reply) {
        int nodeId = request.nodeId();
        end(nodeId);
        heard.put(nodeId, request.version());
        releaseHeard();
        if (request.version() != state.accounts.version()) {
            // The node may have heard from a later leader, and must not be taken back to an older answer.
            proposals.read(() -> state.accounts.changesAfter(request.version()), reply);
        } else {
            long waitNanos = TimeUnit.MILLISECONDS.toNanos(Math.min(request.waitMillis(), MAX_WAIT_MILLIS));
            watches.put(nodeId, new Watch(request, reply, loop.schedule(waitNanos, () -> end(nodeId))));
        }
    }

    private void end(int nodeId) {
        Watch watch = watches.remove(nodeId);
        if (watch != null) {
            watch.deadline.cancel();
            watch.reply.ok(state.accounts.changesAfter(watch.request.version()));
        }
    }

    private void spread(ChangeUser.Result result, Reply<ChangeUser.Result> reply) {
        Change change = new Change(state.accounts.version(), result, reply);
        unheard.put(change, loop.schedule(PATIENCE_NANOS, () -> release(change)));
        releaseHeard();
    }

    private void releaseHeard() {
        for (Change change : List.copyOf(unheard.keySet())) {
            if (state.nodes.all().stream()
                    .allMatch(
                            node -> node.down || heard.getOrDefault(node.id(), WatchAccounts.NONE) >= change.version)) {
                release(change);
            }
        }
    }

    private void release(Change change) {
        requireNonNull(unheard.remove(change)).cancel();
        change.reply.ok(change.result);
    }

    private ResolveNames.Result resolve(ResolveNames request) {
        return new ResolveNames.Result(Arrays.stream(request.ids())
                .limit(ResolveNames.MAX_IDS)
                .mapToObj(id -> nameOf(request.kind(), id))
                .toList());
    }

    private String nameOf(ResolveNames.Kind kind, long id) {
        return switch (kind) {
            case STREAM -> {
                PlacedStream stream = state.streams.find(id);
                yield stream == null ? "" : stream.name;
            }
            case PRODUCER -> {
                Transactor producer = state.transactors.find(id);
                yield producer == null ? "" : producer.claim.transactionalId();
            }
            case PREPARED -> state.transactions.holderOfPrepared(id);
        };
    }
}
