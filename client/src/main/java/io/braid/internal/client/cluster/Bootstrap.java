package io.braid.internal.client.cluster;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Finds the cluster behind the addresses that a user gave. They are asked at once, so a dead one delays nothing. */
public final class Bootstrap {
    private Bootstrap() {}

    public static CompletableFuture<Cluster> find(
            IoThread io, Network network, List<Address> servers, Duration timeout) {
        Hello hello = new Hello(false, "", Hello.ANY_NODE);
        CompletableFuture<Cluster> found = new CompletableFuture<>();
        List<CompletableFuture<?>> searches = new ArrayList<>();
        for (Address address : servers) {
            Connection connection = new Connection(io.loop(), network, address, hello, timeout);
            found.whenComplete((cluster, thrown) -> connection.close());
            searches.add(Retry.within(
                            io.loop(),
                            timeout,
                            () -> found.isDone() ? CompletableFuture.completedFuture("") : identify(connection),
                            cause -> explain(servers, cause))
                    .thenAccept(clusterId -> found.complete(new Cluster(io, network, clusterId, address, servers)))
                    .whenComplete((done, thrown) -> {
                        // The other addresses may be down, and their silence would hide the cause.
                        if (thrown != null && Errors.copyOf(thrown).reason() == Reason.NOT_AUTHENTICATED) {
                            found.completeExceptionally(thrown);
                        }
                    }));
        }
        Futures.all(searches).exceptionally(thrown -> {
            found.completeExceptionally(thrown);
            return null;
        });
        return found;
    }

    private static CompletableFuture<String> identify(Connection connection) {
        return Futures.call(connection, new Identify()).thenApply(node -> {
            if (node.clusterId().isEmpty()) {
                throw new BraidException(
                        Reason.UNAVAILABLE, "The node at " + connection.address() + " has not joined a cluster yet.");
            }
            return node.clusterId();
        });
    }

    private static String explain(List<Address> servers, String cause) {
        String clause = cause.replaceFirst("^Cannot connect to \\S+: ", "").replaceFirst("\\.$", "");
        if (clause.matches("[A-Z][a-z].*")) {
            clause = Character.toLowerCase(clause.charAt(0)) + clause.substring(1);
        }
        return "No Braid cluster answers at "
                + servers.stream().map(Address::toString).collect(Collectors.joining(","))
                + " (" + clause + "); start one, or check the address.";
    }
}
