package io.braid.internal.bench.scale;

import io.braid.client.StreamConfig;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import io.braid.internal.bench.history.Traffic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Gives an adaptive node work that is badly placed, beside checked traffic, and times how soon that is mended. */
final class BadStarts {
    private static final Duration LOOK = Duration.ofMillis(500);
    private static final int MAX_LOOKS = 120;
    private static final int HOT_STREAMS = 8;
    private static final int HOT_RECORDS_PER_SECOND = 20_000;
    private static final int CHECKED_RECORDS_PER_SECOND = 500;
    private static final double EVEN_SHARE = 2.0 / 3;

    private final Rig rig;
    private final Testbed testbed;

    BadStarts(Rig rig, Testbed testbed) {
        this.rig = rig;
        this.testbed = testbed;
    }

    void run() throws IOException, InterruptedException {
        try (Traffic traffic = new Traffic(testbed.cluster(), 100)) {
            traffic.startProducers(CHECKED_RECORDS_PER_SECOND);
            traffic.startConsumer("The consumer");
            crowd("streams of one log", Loads.SINGLE);
            crowd("logs of one core", Loads.SINGLE.withVirtualLogs(1));
            traffic.stopProducers();
            testbed.awaitDelivery(traffic);
            traffic.startFinalRead();
            testbed.awaitDelivery(traffic);
            rig.violations().addAll(traffic.history().violations());
            rig.note("checked records", (double) traffic.history().acknowledgedRecords(), "");
        }
        NodeMetrics metrics = NodeMetrics.of(testbed.nodes().get(0));
        for (String moved : List.of("connections", "logs")) {
            rig.note("moved " + moved, metrics.value("braid_placement_moved_" + moved + "_total"), "");
        }
    }

    /** New streams go to the two cores in turn, so an idle one after each hot one puts the hot ones together. */
    private void crowd(String name, StreamConfig config) throws IOException, InterruptedException {
        try (Loads loads = new Loads(testbed)) {
            for (int i = 0; i < HOT_STREAMS; i++) {
                loads.add(config, 1, 1, HOT_RECORDS_PER_SECOND);
                testbed.braid().admin().createStream("idle-" + name.replace(' ', '-') + i, config);
            }
            long startNanos = System.nanoTime();
            Loads.Figures figures = loads.measure(LOOK);
            rig.note(name + ": busiest core at first", 100 * figures.busiestShare(), "%");
            for (int look = 0; look < MAX_LOOKS && figures.busiestShare() > EVEN_SHARE; look++) {
                figures = loads.measure(LOOK);
            }
            rig.note(name + ": even after", Waiting.secondsSince(startNanos), "s");
            rig.atMost(name + ": busiest core then", 100 * figures.busiestShare(), "%", 100 * EVEN_SHARE);

            // The connections of what has just moved are now on the wrong core.
            startNanos = System.nanoTime();
            rig.note(name + ": crossed then", 100 * figures.crossedShare(), "%");
            for (int look = 0; look < MAX_LOOKS && figures.crossedShare() >= 0.1; look++) {
                figures = loads.measure(LOOK);
            }
            rig.atMost(name + ": under 10% crossed after", Waiting.secondsSince(startNanos), "s", 5);
            loads.check();
        }
    }
}
