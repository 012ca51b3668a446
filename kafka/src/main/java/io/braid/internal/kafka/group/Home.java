package io.braid.internal.kafka.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Readiness;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Steps;
import io.braid.internal.kafka.transaction.Producers;
import io.braid.internal.protocol.batch.KeyHash;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LookupTopics;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The way from a connection's core to the log that keeps a consumer group. */
public final class Home {
    private static final String STREAM = ConsumerGroupRequest.HOME_STREAM;

    interface Work<R> {
        void run(KafkaGroups groups, String name, Reply<R> reply);
    }

    private final Routes routes;
    private final Cluster cluster;
    private @Nullable Route route;

    public Home(Routes routes) {
        this.routes = routes;
        this.cluster = routes.cluster();
    }

    /** The log that the native client picks for that name too. */
    static Route.Log logOf(Route home, String consumerGroup) {
        return home.log(KeyHash.streamlet(UTF_8.encode(consumerGroup), home.partitions()));
    }

    /** Yields where the logs are now. The first use creates them. */
    void find(Consumer<Route> onFound, Consumer<Failure> onFailure) {
        lookUp(
                found -> {
                    if (found.isEmpty()) {
                        cluster.ask(new CreateConsumerGroupHome(), made -> awaitNew(onFound, onFailure), onFailure);
                    } else {
                        onFound.accept(found.get(0));
                    }
                },
                onFailure);
    }

    /** Yields the route, or none until the cluster has had a consumer group. */
    void lookUp(Consumer<List<Route>> onFound, Consumer<Failure> onFailure) {
        routes.lookUp(
                LookupTopics.of(List.of(STREAM), new long[0]),
                found -> {
                    found.forEach(home -> route = home);
                    onFound.accept(found);
                },
                onFailure);
    }

    /** Has {@code work} done where the consumer group is kept, if that is on this broker and {@code allowed}. */
    <R> void visit(
            Predicate<String> allowed,
            String name,
            BiConsumer<KafkaGroups, Reply<R>> work,
            Consumer<R> onResponse,
            Consumer<Errors> onError) {
        if (!allowed.test(name) || ConsumerGroupRequest.nameFault(name) != null) {
            onError.accept(allowed.test(name) ? Errors.INVALID_GROUP_ID : Errors.GROUP_AUTHORIZATION_FAILED);
            return;
        }
        Consumer<Route> go = home -> {
            Route.Log log = logOf(home, name);
            if (log.broker().nodeId() == cluster.nodeId()) {
                visit(log, work, onResponse, onError);
            } else {
                onError.accept(Errors.NOT_COORDINATOR);
            }
        };
        if (route != null && logOf(route, name).broker().nodeId() == cluster.nodeId()) {
            go.accept(route);
        } else {
            find(go, failure -> onError.accept(Errors.COORDINATOR_NOT_AVAILABLE));
        }
    }

    <R> void visit(
            Route.Log log, BiConsumer<KafkaGroups, Reply<R>> work, Consumer<R> onResponse, Consumer<Errors> onError) {
        Reply<R> reply = Reply.of(onResponse, failure -> onError.accept(errorOf(failure)));
        // On the next turn, or the connection's next request could reach a consumer group in the middle of a change.
        cluster.local().call(new Visit<>(log.id(), work), Unpooled.EMPTY_BUFFER, reply.on(cluster.loop()));
    }

    /** Visits each of the consumer groups, and yields an answer for each, in their order. */
    <R> void visitEach(
            Predicate<String> allowed,
            List<String> names,
            Work<R> work,
            BiFunction<String, Errors, R> refused,
            Consumer<List<R>> then) {
        Map<Integer, R> answers = new TreeMap<>();
        Steps.all(
                IntStream.range(0, names.size()).boxed().toList(),
                (index, done) -> {
                    String name = names.get(index);
                    Consumer<R> take = answer -> {
                        answers.put(index, answer);
                        done.run();
                    };
                    visit(
                            allowed,
                            name,
                            (groups, reply) -> work.run(groups, name, reply),
                            take,
                            error -> take.accept(refused.apply(name, error)));
                },
                () -> then.accept(List.copyOf(answers.values())));
    }

    private static Errors errorOf(Failure failure) {
        return switch (failure.error()) {
            case NOT_OWNER -> Errors.NOT_COORDINATOR;
            case LIMIT_EXCEEDED -> Errors.INVALID_COMMIT_OFFSET_SIZE;
            default -> Producers.errorOf(failure, false);
        };
    }

    private void awaitNew(Consumer<Route> onFound, Consumer<Failure> onFailure) {
        lookUp(found -> Readiness.await(cluster, found, () -> onFound.accept(found.get(0))), onFailure);
    }
}
