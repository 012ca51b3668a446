package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.BraidException;
import io.braid.client.DataLostException;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.BraidConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DataLostTest {
    private static final StreamLane LANE = new StreamLane("s", 0, 0);
    private static final long FIRST_JUMP = 1_000_000_000_000_000L;
    private static final long LAST_JUMP = 9000 * FIRST_JUMP;

    private final World world = new World(1);
    private BraidConsumer consumer;

    @BeforeEach
    void fetchALaneWithTwoGaps() {
        world.cluster.create("s", 1);
        long laneId = world.cluster.laneId("s", 0);
        world.broker.gapsAreLosses = true;
        world.broker.store(laneId, 0, "a", "b");
        world.broker.store(laneId, FIRST_JUMP, "c");
        world.broker.store(laneId, LAST_JUMP, "d", "e");
        consumer = world.valueOf(world.client.consumer().streams("s").buildAsync());
        world.runMillis(100);
    }

    @Test
    void eachGapIsThrownOnceBetweenTheRecordsAroundIt() {
        assertThat(poll()).containsExactly("a", "b");
        assertThat(consumer.position(LANE)).isEqualTo(2);
        assertGap(2, FIRST_JUMP);
        assertThat(poll()).containsExactly("c");
        assertGap(FIRST_JUMP + 1, LAST_JUMP);
        assertThat(poll()).containsExactly("d", "e");
        assertThat(poll()).isEmpty();
        assertThat(consumer.position(LANE)).isEqualTo(LAST_JUMP + 2);
    }

    @Test
    void aPauseBeforeTheGapDoesNotHideIt() {
        assertThat(poll()).containsExactly("a", "b");
        consumer.pause(List.of(LANE));
        assertThat(poll()).isEmpty();
        consumer.resume(List.of(LANE));
        world.runMillis(100);

        assertGap(2, FIRST_JUMP);
    }

    @Test
    void theLastRecordsAreNeverSoughtInsideAGap() {
        assertThat(world.valueOf(consumer.findPositionsAsync(List.of(LANE), Start.last(2))))
                .containsExactly(LANE.at(LAST_JUMP));
        assertThat(world.valueOf(consumer.findPositionsAsync(List.of(LANE), Start.last(3))))
                .containsExactly(LANE.at(0));
    }

    @Test
    void aSeekPastTheGapsForgetsThem() {
        assertThat(poll()).containsExactly("a", "b");
        consumer.seek(LANE.at(LAST_JUMP + 1));

        assertThat(world.read(consumer, 1)).containsExactly("e");
    }

    private List<String> poll() {
        List<String> values = new ArrayList<>();
        consumer.poll(Duration.ZERO, record -> values.add(World.text(record)));
        return values;
    }

    private void assertGap(long firstLostOffset, long resumeOffset) {
        assertThatThrownBy(this::poll).isInstanceOfSatisfying(DataLostException.class, gap -> {
            assertThat(gap.reason()).isEqualTo(BraidException.Reason.DATA_LOST);
            assertThat(gap.lane()).isEqualTo(LANE);
            assertThat(gap.firstLostOffset()).isEqualTo(firstLostOffset);
            assertThat(gap.resumeOffset()).isEqualTo(resumeOffset);
        });
        assertThat(consumer.position(LANE)).isEqualTo(resumeOffset);
    }
}
