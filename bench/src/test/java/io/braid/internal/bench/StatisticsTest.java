package io.braid.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsTest {

    @Test
    void spreadIsTheMedianAndTheRange() {
        assertThat(Spread.of(List.of(9, 1, 2), n -> n)).isEqualTo(new Spread(2, 1, 9));
        assertThat(Spread.of(List.of(9, 1, 2, 4), n -> n)).isEqualTo(new Spread(3, 1, 9));
    }

    @Test
    void ratioDividesBraidsMedianByKafkas() {
        Report report = new Report(false, new Plan(3, Duration.ZERO, Duration.ofSeconds(20)), List.of());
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

    private static WarmUp warmUp(double... rates) {
        WarmUp warmUp = new WarmUp(Duration.ofMinutes(4));
        Arrays.stream(rates).forEach(warmUp::add);
        return warmUp;
    }

    private static Result result(String system, double... rates) {
        List<Run> runs = Arrays.stream(rates)
                .mapToObj(rate -> new Run(rate, 0, 1, 1, 100, null, null))
                .toList();
        return new Result("many-small", system, true, runs);
    }
}
