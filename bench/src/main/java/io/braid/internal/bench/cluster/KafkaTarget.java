package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadException;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;

/** Kafka through its Java clients: a stream is a topic and a streamlet is a partition. */
final class KafkaTarget implements LoadTarget {
    private static final int PROBE_TIMEOUT_MILLIS = 1000;

    private final String servers;
    private final Admin admin;

    KafkaTarget(String servers) {
        this.servers = servers;
        admin = Admin.create(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers));
    }

    /** How many brokers are ready for clients; 0 while none answers. */
    int liveBrokers() {
        try {
            return await(
                            "Kafka did not list its brokers",
                            admin.describeCluster(new DescribeClusterOptions().timeoutMs(PROBE_TIMEOUT_MILLIS))
                                    .nodes())
                    .size();
        } catch (LoadException e) {
            if (e.getCause() instanceof RetriableException) {
                return 0;
            }
            throw e;
        }
    }

    @Override
    public int createStreams(Lanes lanes, Workload workload) {
        short replicas = (short) workload.config().replicas();
        Map<String, String> settings =
                workload.fsync() ? Map.of(TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG, "1") : Map.of();
        List<NewTopic> topics = lanes.streams().stream()
                .map(name -> new NewTopic(name, lanes.streamlets(), replicas).configs(settings))
                .toList();
        await("Kafka did not create the topics", admin.createTopics(topics).all());
        return replicas;
    }

    @Override
    public Sender sender(Lanes lanes, Workload workload, Completions completions) {
        return new KafkaSender(servers, lanes, workload, completions);
    }

    @Override
    public Receiver receiver(Lanes lanes, int firstLane, int endLane) {
        return new KafkaReceiver(servers, lanes, firstLane, endLane);
    }

    @Override
    public void deleteStreams(Lanes lanes) {
        await(
                "Kafka did not delete the topics",
                admin.deleteTopics(lanes.streams()).all());
    }

    @Override
    public void close() {
        admin.close();
    }

    private static <T> T await(String failure, KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new LoadException(failure, e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LoadException(failure, e);
        }
    }
}
