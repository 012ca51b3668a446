package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Readiness;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Creates topics, those that are alike together, and ends when their brokers take writes. */
final class Creation {
    private static final int MAX_NAMES = 2000;

    private final Routes routes;
    private final Cluster cluster;
    private final List<NewTopic> topics;
    private final ArrayDeque<List<NewTopic>> batches = new ArrayDeque<>();

    Creation(Routes routes, List<NewTopic> topics) {
        this.routes = routes;
        this.cluster = routes.cluster();
        this.topics = topics;
        topics.stream()
                .collect(Collectors.groupingBy(topic -> topic.spec, LinkedHashMap::new, Collectors.toList()))
                .forEach((spec, alike) -> {
                    int size = Math.min(MAX_NAMES, Limits.MAX_LANES_PER_REQUEST / spec.lanes());
                    for (int from = 0; from < alike.size(); from += size) {
                        batches.add(alike.subList(from, Math.min(alike.size(), from + size)));
                    }
                });
    }

    void run(Runnable then) {
        if (topics.isEmpty()) {
            then.run();
        } else if (batches.isEmpty()) {
            lookUp(then);
        } else {
            create(batches.remove(), () -> run(then));
        }
    }

    private void create(List<NewTopic> batch, Runnable then) {
        CreateStreams request = new CreateStreams(
                cluster.loop().random().nextLong(),
                batch.stream().map(topic -> topic.name).toList(),
                batch.get(0).spec);
        cluster.ask(request, created -> then.run(), failure -> {
            if (failure.is(ErrorCode.STREAM_EXISTS) && batch.size() > 1) {
                // Someone else has made some of them since they were looked up.
                batches.addFirst(batch.subList(batch.size() / 2, batch.size()));
                batches.addFirst(batch.subList(0, batch.size() / 2));
            } else {
                batch.forEach(topic -> topic.error = AdminErrors.of(failure));
            }
            then.run();
        });
    }

    private void lookUp(Runnable then) {
        routes.find(
                topics.stream().map(topic -> Topic.named(topic.name)).toList(),
                found -> {
                    topics.forEach(topic -> topic.route = found.get(Topic.named(topic.name)));
                    Readiness.await(cluster, found.values(), then);
                },
                failure -> then.run());
    }
}
