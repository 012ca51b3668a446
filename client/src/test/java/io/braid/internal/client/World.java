package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.RecordView;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** A simulated client, connected to a scripted cluster. */
final class World {
    final Simulator simulator;
    final ScriptedCluster cluster;
    final ScriptedBroker broker;
    final SimLoop clientLoop;
    final BraidClient client;

    World(long seed) {
        simulator = new Simulator(seed);
        cluster = new ScriptedCluster(simulator);
        broker = cluster.broker;
        clientLoop = simulator.newProcess("client").newLoop();
        client = valueOf(connect(clientLoop, ScriptedCluster.COORDINATOR));
    }

    CompletableFuture<BraidClient> connect(Address... servers) {
        return connect(simulator.newProcess("client").newLoop(), servers);
    }

    private static CompletableFuture<BraidClient> connect(SimLoop loop, Address... servers) {
        return BraidClient.connectAsync(loop, loop, List.of(servers), Duration.ofSeconds(3));
    }

    <T> T valueOf(CompletableFuture<T> future) {
        simulator.runUntil("an outcome", future::isDone);
        return future.join();
    }

    <E extends Throwable> E failureOf(CompletableFuture<?> future, Class<E> type) {
        Throwable thrown = valueOf(future.handle((value, failure) -> failure));
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        assertThat(cause).isInstanceOf(type);
        return type.cast(cause);
    }

    void runMillis(long millis) {
        simulator.runFor(Duration.ofMillis(millis));
    }

    /** Polls until {@code count} values have come. */
    List<String> read(BraidConsumer consumer, int count) {
        List<String> values = new ArrayList<>();
        simulator.runUntil(count + " records", () -> {
            while (values.size() < count
                    && consumer.poll(Duration.ZERO, count - values.size(), record -> values.add(text(record))) > 0) {
                // Until nothing more has arrived.
            }
            return values.size() == count;
        });
        return values;
    }

    static String text(RecordView record) {
        return StandardCharsets.UTF_8.decode(record.value()).toString();
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }
}
