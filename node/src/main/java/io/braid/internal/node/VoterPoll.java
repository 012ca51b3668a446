package io.braid.internal.node;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Asks the other voters who they are, for a thread that may wait. */
final class VoterPoll implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Loop loop;
    private final List<Connection> voters;

    VoterPoll(Station station, NodePlan plan) {
        this.loop = station.loop();
        this.voters = plan.voters().stream()
                .filter(voter -> voter.nodeId() != plan.nodeId())
                .map(voter -> new Connection(
                        loop, station.network(), voter.address(), new Hello(true, "", voter.nodeId()), TIMEOUT))
                .toList();
    }

    /** Throws when another node than the one meant has a voter's address. Those that are down are left out. */
    List<Identify.Result> ask() {
        List<CompletableFuture<Optional<Identify.Result>>> answers = new ArrayList<>();
        for (Connection voter : voters) {
            CompletableFuture<Optional<Identify.Result>> answer = new CompletableFuture<>();
            answers.add(answer);
            loop.execute(() -> voter.call(new Identify(), result -> answer.complete(Optional.of(result)), failure -> {
                if (failure.is(ErrorCode.WRONG_CLUSTER)) {
                    answer.completeExceptionally(new NodeException(failure.message() + " Correct coordinators."));
                } else {
                    answer.complete(Optional.empty());
                }
            }));
        }
        return answers.stream().flatMap(answer -> answer.join().stream()).toList();
    }

    @Override
    public void close() {
        loop.execute(() -> voters.forEach(Connection::close));
    }
}
