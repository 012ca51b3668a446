package io.braid.internal.flink.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.braid.client.Position;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpecificOffsetsTest {
    @Test
    void readsKafkasForm() {
        assertThat(SpecificOffsets.parse("partition:0,offset:42; partition: 1, offset: 300", "s"))
                .containsExactly(new Position("s", 0, 0, 42), new Position("s", 1, 0, 300));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "offset:1",
                "streamlet:0",
                "streamlet:0,offset:-1",
                "streamlet:0,offset:1;",
                "streamlet:0,offset:1 2",
                "partition:0,lane:1,offset:1",
                "streamlet:2147483648,offset:1",
                "stream:a/b,streamlet:0,offset:1"
            })
    void refuses(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> SpecificOffsets.parse(text, "s"));
    }

    @Test
    void readsWhatIsWrittenAndRefusesOrReadsWhatIsDamaged() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<Position> positions = Stream.generate(() -> new Position(
                            "s" + random.nextInt(100),
                            random.nextInt(Integer.MAX_VALUE),
                            random.nextInt(64),
                            random.nextLong(Long.MAX_VALUE)))
                    .limit(1 + random.nextInt(4))
                    .toList();
            StringBuilder text = new StringBuilder(positions.stream()
                    .map(at -> "stream:%s,streamlet:%s,lane:%s,offset:%s"
                            .formatted(at.stream(), at.streamlet(), at.lane(), at.offset()))
                    .collect(Collectors.joining(";")));
            assertThat(SpecificOffsets.parse(text.toString(), null)).isEqualTo(positions);

            text.setCharAt(random.nextInt(text.length()), ":;, 9x-".charAt(random.nextInt(7)));
            try {
                assertThat(SpecificOffsets.parse(text.toString(), null)).hasSameSizeAs(positions);
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal)
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith(".");
            }
        }
    }
}
