package io.braid.internal.node.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.SysfsTree;
import io.braid.internal.node.topology.Topology;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MapperTest {
    private static final int SEEDS = 10;

    /** Bytes between two of {@code cores} stages, of which the first is the lower. */
    enum Pattern {
        NEIGHBOUR,
        PIPELINE,
        CLUSTERED;

        double bytes(int low, int high, int cores) {
            return switch (this) {
                case NEIGHBOUR -> high - low == 1 || high - low == cores - 1 ? 100 : 1;
                case PIPELINE -> high - low == 1 ? 200.0 / (1 + low % 3) : 0;
                case CLUSTERED -> low / 4 == high / 4 ? 100 : 2;
            };
        }
    }

    @TempDir
    static Path folder;

    static Stream<Arguments> cases() throws IOException {
        Map<String, Topology> machines = new TreeMap<>(Map.of(
                "two sockets with hardware threads",
                        tree("a").machine(2, 1, 2, 2).read(),
                "four NUMA nodes", tree("b").machine(2, 2, 2, 1).read(),
                "a restricted container",
                        tree("c").machine(2, 2, 2, 2).allow("0-2,6-9").read()));
        return machines.entrySet().stream()
                .flatMap(machine -> Stream.of(Pattern.values())
                        .map(pattern -> Arguments.of(
                                machine.getKey(), pattern, machine.getValue().cpus())));
    }

    @ParameterizedTest(name = "{1} on {0}")
    @MethodSource("cases")
    void itIsNearTheBestAndBeatsCompactAndRandomPlacement(String machine, Pattern pattern, List<Cpu> compact) {
        double mapped = 0;
        double asTheyCome = 0;
        double atRandom = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            double[][] sharing = traffic(pattern, compact.size(), random);
            Mapper mapper = new Mapper(sharing);
            List<Cpu> mapping = mapper.map(compact);
            List<Cpu> shuffled = new ArrayList<>(compact);
            Collections.shuffle(shuffled, random);

            assertThat(mapping).containsExactlyInAnyOrderElementsOf(compact);
            assertThat(mapper.cost(mapping)).isLessThanOrEqualTo(1.1 * leastCost(sharing, new ArrayList<>(compact), 0));
            mapped += mapper.cost(mapping);
            asTheyCome += mapper.cost(compact);
            atRandom += mapper.cost(shuffled);
        }
        assertThat(mapped).isLessThan(0.8 * asTheyCome).isLessThan(0.8 * atRandom);
    }

    @ParameterizedTest(name = "{1} on {0}")
    @MethodSource("cases")
    void aMappingStaysUnderUniformTrafficAndOnceItFits(String machine, Pattern pattern, List<Cpu> compact) {
        Random random = new Random(1);
        Crossings crossings = new Crossings(compact.size(), new SimpleMeterRegistry());
        Sharing sharing = new Sharing(crossings);
        for (int period = 0; period < 50; period++) {
            for (int pair = 0; pair < compact.size() * compact.size(); pair++) {
                crossings.add(pair / compact.size(), pair % compact.size(), random.nextInt(800, 1200));
            }
            sharing.endPeriod();
            assertThat(new Mapper(sharing.matrix()).improve(compact)).isSameAs(compact);
        }

        Mapper mapper = new Mapper(traffic(pattern, compact.size(), random));
        List<Cpu> fitting = mapper.improve(compact);
        assertThat(mapper.improve(fitting)).isSameAs(fitting);
    }

    @Test
    void aLargeMachineKeepsEachClusterOnOneNumaNode() throws IOException {
        List<Cpu> compact = tree("large").machine(2, 4, 4, 2).read().cpus();
        double[][] sharing = traffic(Pattern.CLUSTERED, compact.size(), new Random(1));

        List<Cpu> mapping = new Mapper(sharing).map(compact);

        for (int pair = 0; pair < compact.size() * compact.size(); pair++) {
            int one = pair / compact.size();
            int other = pair % compact.size();
            assertThat(sharing[one][other] < 50
                            || mapping.get(one).numaNode() == mapping.get(other).numaNode())
                    .isTrue();
        }
    }

    @Test
    void eachPeriodCountsThreeQuartersAsMuchAsTheNext() {
        Crossings crossings = new Crossings(2, new SimpleMeterRegistry());
        Sharing sharing = new Sharing(crossings);
        crossings.add(0, 1, 400);
        sharing.endPeriod();
        crossings.add(1, 0, 10);
        crossings.add(1, 1, 30);
        sharing.endPeriod();

        assertThat(sharing.matrix()).isDeepEqualTo(new double[][] {{0, 310}, {310, 0}});
        assertThat(sharing.crossedShare()).isEqualTo(0.25);
    }

    private static SysfsTree tree(String name) {
        return new SysfsTree(folder.resolve(name));
    }

    /** Which core plays which stage is up to chance, as it is for a node's logs and connections. */
    private static double[][] traffic(Pattern pattern, int cores, Random random) {
        List<Integer> coreOfStage =
                new ArrayList<>(IntStream.range(0, cores).boxed().toList());
        Collections.shuffle(coreOfStage, random);
        double[][] sharing = new double[cores][cores];
        for (int high = 0; high < cores; high++) {
            for (int low = 0; low < high; low++) {
                double bytes = pattern.bytes(low, high, cores) * random.nextDouble(0.8, 1.2);
                sharing[coreOfStage.get(low)][coreOfStage.get(high)] = bytes;
                sharing[coreOfStage.get(high)][coreOfStage.get(low)] = bytes;
            }
        }
        return sharing;
    }

    /** Tries every CPU for each core from {@code core} on, and counts the pairs that those are in. */
    private static double leastCost(double[][] sharing, List<Cpu> mapping, int core) {
        double least = core == mapping.size() ? 0 : Double.POSITIVE_INFINITY;
        for (int choice = core; choice < mapping.size(); choice++) {
            Collections.swap(mapping, core, choice);
            double cost = 0;
            for (int earlier = 0; earlier < core; earlier++) {
                cost += sharing[core][earlier] * mapping.get(core).distanceTo(mapping.get(earlier));
            }
            least = Math.min(least, cost + leastCost(sharing, mapping, core + 1));
            Collections.swap(mapping, core, choice);
        }
        return least;
    }
}
