package io.braid.internal.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CorePlanTest {
    private static final int BUSY = 100;

    @Test
    void theLogThatEvensOutBestMoves() {
        CorePlan.Load fitting = new CorePlan.Load(2, 1, 0, 400);

        assertThat(next(new CorePlan.Load(1, 1, 0, 700), fitting, new CorePlan.Load(3, 1, 1, 100)))
                .isEqualTo(new CorePlan.Step(fitting, 1));
    }

    @Test
    void aLogThatIsAllOfTheLoadStays() {
        assertThat(next(new CorePlan.Load(1, 1, 0, 1000), new CorePlan.Load(2, 1, 0, 0)))
                .isNull();
    }

    @Test
    void nothingMovesForLittleLoadOrASmallDifference() {
        assertThat(next(new CorePlan.Load(1, 1, 0, 49), new CorePlan.Load(2, 1, 0, 49)))
                .isNull();
        assertThat(next(new CorePlan.Load(1, 1, 0, 1000), new CorePlan.Load(2, 1, 1, 500)))
                .isNull();
    }

    private static CorePlan.Step next(CorePlan.Load... logs) {
        return CorePlan.next(List.of(logs), 2, BUSY);
    }
}
