package io.braid.internal.kafka.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.LaneId;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AssignorTest {
    @Test
    void everyLaneGoesToOneOfItsSubscribers() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            List<Assignor.Source> sources = sources(random);
            List<Assignor.Reader> readers = Stream.generate(() -> new Assignor.Reader(
                            sources.stream()
                                    .filter(source -> random.nextBoolean())
                                    .collect(Collectors.toSet()),
                            Set.of(LaneId.of(random.nextInt(9), random.nextInt(9)))))
                    .limit(random.nextInt(1, 8))
                    .toList();

            List<Set<Long>> shares = Assignor.values()[seed % 2].assign(readers);

            assertThat(shares.stream().flatMap(Set::stream))
                    .containsExactlyInAnyOrderElementsOf(lanesOf(readers.stream()
                            .flatMap(reader -> reader.sources().stream())
                            .collect(Collectors.toSet())));
            for (int i = 0; i < readers.size(); i++) {
                assertThat(shares.get(i)).isSubsetOf(lanesOf(readers.get(i).sources()));
            }
        }
    }

    @Test
    void equalSubscribersGetEvenSharesAndANewOneMovesOnlyItsOwn() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Set<Assignor.Source> sources = Set.copyOf(sources(random));
            List<Set<Long>> shares = List.of();
            for (int members = 1; members < 7; members++) {
                List<Set<Long>> had = Stream.concat(shares.stream(), Stream.of(Set.<Long>of()))
                        .toList();

                shares = Assignor.UNIFORM.assign(had.stream()
                        .map(lanes -> new Assignor.Reader(sources, lanes))
                        .toList());

                int least = lanesOf(sources).size() / members;
                assertThat(shares).allSatisfy(share -> assertThat(share.size()).isBetween(least, least + 1));
                for (int i = 0; i < members - 1; i++) {
                    assertThat(shares.get(i)).isSubsetOf(had.get(i));
                }
            }
        }
    }

    @Test
    void aMemberWithMoreChoiceLeavesTheSharedTopicToTheOther() {
        Assignor.Source shared = new Assignor.Source(1, 4);
        Assignor.Source own = new Assignor.Source(2, 4);

        List<Set<Long>> shares = Assignor.UNIFORM.assign(List.of(
                new Assignor.Reader(Set.of(shared, own), lanesOf(Set.of(shared))),
                new Assignor.Reader(Set.of(shared), Set.of())));

        assertThat(shares).containsExactly(lanesOf(Set.of(own)), lanesOf(Set.of(shared)));
    }

    @Test
    void rangesOfEqualTopicsMatch() {
        Assignor.Reader reader =
                new Assignor.Reader(Set.of(new Assignor.Source(1, 3), new Assignor.Source(2, 3)), Set.of());

        assertThat(Assignor.RANGE.assign(List.of(reader, reader)).get(1))
                .containsOnly(LaneId.of(1, 2), LaneId.of(2, 2));
    }

    private static List<Assignor.Source> sources(Random random) {
        return IntStream.range(1, random.nextInt(2, 8))
                .mapToObj(id -> new Assignor.Source(id, random.nextInt(1, 12)))
                .toList();
    }

    private static Set<Long> lanesOf(Set<Assignor.Source> sources) {
        return sources.stream()
                .flatMap(source ->
                        IntStream.range(0, source.lanes()).mapToObj(index -> LaneId.of(source.streamId(), index)))
                .collect(Collectors.toSet());
    }
}
