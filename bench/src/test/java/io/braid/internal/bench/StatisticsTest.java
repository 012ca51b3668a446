package io.braid.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.cli.perf.Measurement;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsTest {

    @Test
    void spreadIsTheMedianAndTheRange() {
        assertThat(Spread.of(List.of(9, 1, 2), n -> n)).isEqualTo(new Spread(2, 1, 9));
        assertThat(Spread.of(List.of(9, 1, 2, 4), n -> n)).isEqualTo(new Spread(3, 1, 9));
    }

    @Test
    void ratioDividesBraidsMedianByKafkas() {
        Report report = new Report(false, new Plan(3, Duration.ZERO, Duration.ofSeconds(20)), List.of(), false);
        report.add(result(Contender.BRAID, 900, 100, 500));
        assertThat(report.table()).doesNotContain("ratio");

        report.add(result(Contender.KAFKA, 40, 50, 400));
        assertThat(report.table()).contains("10.00x", "100 - 900", "40 - 400").doesNotContain("QUICK");
    }

    @Test
    void warmUpLastsItsLeastTimeEvenIfFlat() {
        assertThat(warmUp(5, 5, 5, 5, 5, 5, 5).isOver()).isFalse();
        assertThat(warmUp(5, 5, 5, 5, 5, 5, 5, 5).isOver()).isTrue();
    }

    @Test
    void warmUpGoesOnWhileTheRateRisesButNotForEver() {
        assertThat(warmUp(1, 2, 3, 4, 5, 6, 7, 8).isOver()).isFalse();

        WarmUp stillRising = warmUp(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
        assertThat(stillRising.isOver()).isTrue();
        assertThat(stillRising.isFlat()).isFalse();
    }

    @Test
    void theSearchFindsEachSettingsBestAndMeasuresNoLoadTwice() throws Exception {
        List<Workload> probed = new ArrayList<>();
        Workload best =
                BestSearch.run(Scenario.named(List.of(Scenario.BEST)).get(0).workload(), load -> {
                    probed.add(load);
                    return load.chunkBytes() - Math.abs(load.linger().toMillis() - 10) - Math.abs(load.producers() - 2);
                });

        assertThat(BestSearch.describe(best)).isEqualTo("chunks of 256 KiB, 10 ms of linger, 2 producers");
        assertThat(probed).doesNotHaveDuplicates();
    }

    @Test
    void theShareOfTheCeilingCountsBytes() {
        Report report = new Report(false, new Plan(1, Duration.ZERO, Duration.ofSeconds(20)), List.of(), false);
        Result braid = result(Contender.BRAID, 1000);
        report.add(braid);
        report.add(new Result(Scenario.CEILING, CeilingTrial.RELAY, "", 128, true, braid.runs()));

        assertThat(report.table()).contains("75% of the ceiling");
        assertThat(Scenario.named(List.of("many-small", "few-large")))
                .extracting(scenario -> Math.round(scenario.workload().storedBytesPerRecord()))
                .containsExactly(124L, 110L);
    }

    @Test
    void aSweepGoesOnFromItsFileUnlessItsTermsDiffer(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("points.json");
        Figure figure = Figure.named("8");
        List<Point> points = figure.points().toList();
        Run run = new Run(1_234_567, 0, 1, 1, 100, new Measurement.Latency(1, 2, 3), null);
        new SweepBook(file, "these terms").add(points.get(0), run);

        SweepBook resumed = new SweepBook(file, "these terms");
        assertThat(points.stream().flatMap(point -> resumed.find(point).stream()))
                .containsExactly(run);
        assertThat(figure.toSvg(resumed::find)).contains("braid, R = 1", "1.6M").doesNotContain("kafka");
        assertThatThrownBy(() -> new SweepBook(file, "others")).hasMessageContaining("another --results");
        assertThat(Figure.ALL.stream()
                        .flatMap(Figure::points)
                        .distinct()
                        .map(point -> point.scenario().name()))
                .doesNotHaveDuplicates();
    }

    private static WarmUp warmUp(double... rates) {
        WarmUp warmUp = new WarmUp(Duration.ofMinutes(4));
        Arrays.stream(rates).forEach(warmUp::add);
        return warmUp;
    }

    private static Result result(String system, double... rates) {
        List<Run> runs = Arrays.stream(rates)
                .mapToObj(rate -> new Run(rate, 0, 1, 1, 100, null, null))
                .toList();
        return new Result("many-small", system, "", 96, true, runs);
    }
}
