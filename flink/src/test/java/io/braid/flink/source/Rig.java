package io.braid.flink.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.flink.BraidSource;
import io.braid.flink.BraidSourceBuilder;
import io.braid.flink.Flink;
import io.braid.flink.SharedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** One test's streams and jobs. Closing it ends the jobs. */
final class Rig implements AutoCloseable {

    final Braid braid;
    final Admin admin;

    private final String servers;
    private final Flink flink;
    private final Producer producer;
    private final String prefix = SharedCluster.uniqueName("rig") + ".";
    private final List<Job> jobs = new ArrayList<>();

    Rig(String servers, Flink flink) {
        this.servers = servers;
        this.flink = flink;
        this.braid = Braid.connect(servers);
        this.admin = braid.admin();
        this.producer = braid.producer().build();
    }

    /** A name that no other test has. */
    String name(String suffix) {
        return prefix + suffix;
    }

    Pattern pattern(String suffix) {
        return Pattern.compile(prefix.replace(".", "\\.") + suffix);
    }

    String create(String suffix, int streamlets) {
        return admin.createStream(name(suffix), StreamConfig.defaults().withStreamlets(streamlets))
                .name();
    }

    void write(String stream, int streamlet, String... values) {
        write(stream, streamlet, List.of(values));
    }

    void write(String stream, int streamlet, List<String> values) {
        values.forEach(value ->
                producer.send(stream, OutgoingRecord.of(value.getBytes(UTF_8)).withStreamlet(streamlet)));
        producer.flush();
    }

    /** Each record's value is its timestamp. */
    void writeAt(String stream, int streamlet, long... timestamps) {
        for (long time : timestamps) {
            OutgoingRecord record = OutgoingRecord.of(Long.toString(time).getBytes(UTF_8));
            producer.send(stream, record.withStreamlet(streamlet).withTimestamp(time));
        }
        producer.flush();
    }

    BraidSourceBuilder<String> source() {
        return BraidSource.<String>builder()
                .setServers(servers)
                .setDiscoveryInterval(Duration.ofMillis(20))
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    Job start(BraidSourceBuilder<String> source, int parallelism) {
        return start(source, parallelism, new Configuration());
    }

    Job start(BraidSourceBuilder<String> source, int parallelism, Configuration config) {
        return start(read(source, parallelism, config, WatermarkStrategy.noWatermarks()));
    }

    DataStream<String> read(
            BraidSourceBuilder<String> source,
            int parallelism,
            Configuration config,
            WatermarkStrategy<String> watermarks) {
        return flink.environment(parallelism, config)
                .fromSource(source.build(), watermarks, "braid")
                .uid("braid");
    }

    Job start(DataStream<String> values) {
        Job job = new Job(flink, values);
        jobs.add(job);
        return job;
    }

    @Override
    public void close() {
        try (braid) {
            jobs.forEach(Job::close);
        }
    }

    static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    /** Gives a test its rig. */
    static final class Resolver extends TypeBasedParameterResolver<Rig> {
        @Override
        public Rig resolveParameter(ParameterContext parameter, ExtensionContext context) {
            Rig rig = new Rig(SharedCluster.servers(), Flink.of(context));
            context.getStore(ExtensionContext.Namespace.GLOBAL).put(Rig.class, rig);
            return rig;
        }
    }
}
