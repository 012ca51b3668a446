package io.braid.internal.bench.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.ProcessGroup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class InjectionTest {
    @Test
    @Timeout(value = 4, unit = TimeUnit.MINUTES)
    void damagePassesOverANodeWithoutReplicas(@TempDir Path folder) throws Exception {
        try (ProcessGroup group = new ProcessGroup("braid", folder);
                Testbed testbed = new Testbed(group, 2, "-XX:TieredStopAtLevel=1", List.of("node.cores=1"))) {
            BraidNode holder = storeOneCopy(testbed);
            List<String> announced = new ArrayList<>();
            Injection injection = LongStream.range(0, 1000)
                    .mapToObj(seed -> new Injection(testbed, seed << 20, announced::add))
                    .filter(candidate -> candidate.node() != holder)
                    .findFirst()
                    .orElseThrow();

            injection.inject(Fault.FLIP_BYTES);

            assertThat(injection.node()).isSameAs(holder);
            assertThat(announced).singleElement().asString().matches(holder + " \\[.+].*");
        }
    }

    private static BraidNode storeOneCopy(Testbed testbed) {
        testbed.braid().admin().createStream("lone", StreamConfig.defaults().withReplicas(1));
        try (Producer producer = testbed.braid().producer().build()) {
            producer.send("lone", null, "value".getBytes(UTF_8)).join();
        }
        List<BraidNode> holders = testbed.nodes().stream()
                .filter(node -> !ReplicaFiles.list(node).isEmpty())
                .toList();
        assertThat(holders).hasSize(1);
        return holders.get(0);
    }
}
