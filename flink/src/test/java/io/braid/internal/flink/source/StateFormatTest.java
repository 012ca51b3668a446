package io.braid.internal.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.StreamLane;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateFormatTest {
    private static final int SEEDS = 200;

    @Test
    void anyStateComesBackAsItWas() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            LaneSplit split = split(random);
            EnumeratorState state = state(random);

            assertThat(StateFormat.SPLIT.deserialize(1, StateFormat.SPLIT.serialize(split)))
                    .as("seed %d", seed)
                    .isEqualTo(split);
            assertThat(StateFormat.ENUMERATOR.deserialize(1, StateFormat.ENUMERATOR.serialize(state)))
                    .as("seed %d", seed)
                    .isEqualTo(state);
        }
    }

    @Test
    void stateOfAnotherLengthIsRefused() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            byte[] bytes = StateFormat.ENUMERATOR.serialize(state(random));

            for (int length : new int[] {random.nextInt(bytes.length), bytes.length + random.nextInt(1, 9)}) {
                assertThatThrownBy(
                                () -> StateFormat.ENUMERATOR.deserialize(1, Arrays.copyOf(bytes, length)),
                                "seed %d",
                                seed)
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("damaged");
            }
        }
    }

    /** Flink's own storage guards the bytes, so a change need not be noticed, but it must not run wild. */
    @Test
    void aChangedByteGivesAStateOrAClearError() throws IOException {
        int refused = 0;
        for (int seed = 0; seed < 10 * SEEDS; seed++) {
            Random random = new Random(seed);
            byte[] bytes = StateFormat.ENUMERATOR.serialize(state(random));
            bytes[random.nextInt(bytes.length)] ^= (byte) random.nextInt(1, 256);
            try {
                StateFormat.ENUMERATOR.deserialize(1, bytes);
            } catch (IOException e) {
                assertThat(e).as("seed %d", seed).hasMessageContaining("damaged");
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    /** Savepoints outlive the code that wrote them. */
    @Test
    void readsVersionOne() throws IOException {
        String split = "000161" + "00000002" + "00000001" + "0000000000000007" + "00000003" + "0000000000000010"
                + "7fffffffffffffff" + "01";
        String enumerator =
                "000163" + "01" + "00000001" + "0000000000000007" + "000161" + "00000006" + "00000001" + split;
        LaneSplit expected = new LaneSplit(new StreamLane("a", 2, 1), 7, 3, 16, LaneSplit.NO_STOP, true);

        assertThat(StateFormat.SPLIT.deserialize(1, HexFormat.of().parseHex(split)))
                .isEqualTo(expected);
        assertThat(StateFormat.ENUMERATOR.deserialize(1, HexFormat.of().parseHex(enumerator)))
                .isEqualTo(new EnumeratorState(
                        new Discovered("c", Map.of(7L, new Discovered.Known("a", 6)), true), List.of(expected)));
    }

    @Test
    void refusesALaterVersion() throws IOException {
        byte[] bytes = StateFormat.ENUMERATOR.serialize(EnumeratorState.INITIAL);

        assertThatThrownBy(() -> StateFormat.ENUMERATOR.deserialize(2, bytes))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("has version 2");
    }

    private static EnumeratorState state(Random random) {
        Map<Long, Discovered.Known> streams = new LinkedHashMap<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            streams.put(number(random), new Discovered.Known(name(random), random.nextInt(Integer.MAX_VALUE)));
        }
        List<LaneSplit> splits =
                Stream.generate(() -> split(random)).limit(random.nextInt(5)).toList();
        return new EnumeratorState(new Discovered(name(random), streams, random.nextBoolean()), splits);
    }

    private static LaneSplit split(Random random) {
        long offset = number(random);
        return new LaneSplit(
                new StreamLane(name(random), random.nextInt(Integer.MAX_VALUE), random.nextInt(256)),
                number(random),
                random.nextInt(Integer.MAX_VALUE),
                offset,
                random.nextBoolean() ? LaneSplit.NO_STOP : Math.max(offset, number(random)),
                random.nextBoolean());
    }

    private static long number(Random random) {
        return random.nextLong() >>> random.nextInt(1, 64);
    }

    private static String name(Random random) {
        return random.ints(random.nextInt(1, random.nextBoolean() ? 8 : 250), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
