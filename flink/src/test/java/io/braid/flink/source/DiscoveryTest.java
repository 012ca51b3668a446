package io.braid.flink.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.flink.BraidOffsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.Resolver.class)
class DiscoveryTest {
    @Test
    void findsMatchingStreamsAndSpreadsThemOverSubtasks(Rig rig) {
        Job job = rig.start(rig.source().setStreamPattern(rig.pattern("in-\\d")), 2);
        job.checkpoint();

        rig.write(rig.create("in-1", 1), 0, "one");
        job.awaitValues("one");
        rig.write(rig.create("in-10", 1), 0, "only its beginning matches");
        rig.write(rig.create("in-2", 1), 0, "two");

        job.awaitValues("one", "two");
        assertThat(job.metric("braid.splits")).isEqualTo(2);
        assertThat(job.elements()).extracting(Job.Element::subtask).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void findsNewStreamletsOfANamedStream(Rig rig) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "first");
        Job job = rig.start(rig.source().setStreams(stream), 1);
        job.awaitValues("first");

        rig.admin.alterStream(stream, config -> config.withStreamlets(3));
        try (Producer producer = rig.braid.producer().build()) {
            producer.send(stream, OutgoingRecord.of("third".getBytes(UTF_8)).withStreamlet(2));
        }

        job.awaitValues("first", "third");
    }

    @Test
    void readsEveryLaneOfAStreamlet(Rig rig) {
        String stream = rig.name("a");
        rig.admin.createStream(stream, StreamConfig.defaults().withStreamlets(2).withActiveGroups(2));
        Set<Integer> lanes = new HashSet<>();
        List<String> values = new ArrayList<>();
        while (lanes.size() < 2) {
            try (Producer producer = rig.braid.producer().build()) {
                String value = "v" + values.size();
                lanes.add(producer.send(stream, value.getBytes(UTF_8)).join().lane());
                values.add(value);
            }
        }

        Job job = rig.start(rig.source().setStreams(stream).setBounded(BraidOffsets.latest()), 1);

        assertThat(job.awaitEnd()).containsExactlyInAnyOrderElementsOf(values);
    }

    @Test
    void readsAStreamThatTakesTheNameOfADeletedOneFromItsStart(Rig rig) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "old 0", "old 1");
        Job job = rig.start(rig.source().setStreamPattern(rig.pattern("a")), 1);
        job.awaitValues("old 0", "old 1");

        rig.admin.deleteStream(stream);
        rig.create("a", 1);
        try (Producer producer = rig.braid.producer().build()) {
            producer.send(stream, "new 0".getBytes(UTF_8));
        }

        job.awaitValues("old 0", "old 1", "new 0");
        assertThat(job.metric("braid.splitsDeleted")).isEqualTo(1);
        assertThat(job.metric("braid.splits")).isEqualTo(1);
    }

    @Test
    void deletingANamedStreamIsALoss(Rig rig) {
        String doomed = rig.create("doomed", 1);
        String kept = rig.create("kept", 1);
        rig.write(doomed, 0, "before");
        Job strict = rig.start(rig.source().setStreams(doomed, kept), 1);
        Job lenient = rig.start(rig.source().setStreams(doomed, kept).setFailOnLoss(false), 1);
        strict.awaitValues("before");
        lenient.awaitValues("before");

        rig.admin.deleteStream(doomed);

        assertThat(strict.awaitFailure()).contains(doomed, "deleted", "setFailOnLoss(false)");
        lenient.awaitMetric("braid.lossesSkipped", 1);
        rig.write(kept, 0, "after");
        lenient.awaitValues("before", "after");
    }
}
