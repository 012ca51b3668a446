package io.braid.openmessaging;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.braid.internal.openmessaging.Driver;
import io.braid.internal.openmessaging.DriverSettings;
import io.braid.internal.openmessaging.Publisher;
import io.braid.internal.openmessaging.Subscriber;
import io.openmessaging.benchmark.driver.BenchmarkConsumer;
import io.openmessaging.benchmark.driver.BenchmarkDriver;
import io.openmessaging.benchmark.driver.BenchmarkProducer;
import io.openmessaging.benchmark.driver.ConsumerCallback;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.bookkeeper.stats.StatsLogger;
import org.jspecify.annotations.Nullable;

/** Topics are streams, partitions are streamlets, and subscriptions are consumer groups. */
public final class BraidBenchmarkDriver implements BenchmarkDriver {
    private volatile @Nullable Driver driver;

    /** The framework calls this by reflection. */
    public BraidBenchmarkDriver() {}

    @Override
    public void initialize(File configurationFile, StatsLogger statsLogger) throws IOException {
        driver = Driver.connect(DriverSettings.read(configurationFile.toPath()));
    }

    @Override
    public String getTopicNamePrefix() {
        return "openmessaging";
    }

    @Override
    public CompletableFuture<Void> createTopic(String topic, int partitions) {
        return createTopics(List.of(new TopicInfo(topic, partitions)));
    }

    @Override
    public CompletableFuture<Void> createTopics(List<TopicInfo> topics) {
        topics.stream()
                .collect(groupingBy(TopicInfo::getPartitions, mapping(TopicInfo::getTopic, toList())))
                .forEach((partitions, names) -> driver().createStreams(names, partitions));
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<BenchmarkProducer> createProducer(String topic) {
        return completedFuture(new TopicProducer(driver().publisher(topic)));
    }

    @Override
    public CompletableFuture<BenchmarkConsumer> createConsumer(
            String topic, String subscription, ConsumerCallback callback) {
        Subscriber subscriber = driver().subscribe(topic, subscription, callback::messageReceived);
        return completedFuture(subscriber::close);
    }

    /** The framework also calls this after {@link #initialize} has failed. */
    @Override
    public void close() {
        Driver connected = driver;
        if (connected != null) {
            connected.close();
        }
    }

    private Driver driver() {
        return requireNonNull(driver, "The driver has not been initialized.");
    }

    private record TopicProducer(Publisher publisher) implements BenchmarkProducer {
        @Override
        public CompletableFuture<Void> sendAsync(Optional<String> key, byte[] payload) {
            return publisher.send(key.orElse(null), payload);
        }

        /** Producers may be shared, so they are flushed and closed with the driver, which the framework closes next. */
        @Override
        public void close() {}
    }
}
