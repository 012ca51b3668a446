package io.braid.internal.node.placement;

import io.braid.internal.node.topology.Cpu;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives cores that pass each other many bytes CPUs that are close. A mapping is a list with each core's CPU, and its
 * cost is the bytes between each pair of cores times the distance of their CPUs.
 */
final class Mapper {
    /** A core that moves loses its caches, and perhaps the nearness of its memory. */
    private static final double CLEAR_GAIN = 0.10;

    private static final int MAX_POLISHING_PASSES = 8;

    private final double[][] sharing;

    Mapper(double[][] sharing) {
        this.sharing = sharing;
    }

    double cost(List<Cpu> mapping) {
        double cost = 0;
        for (int core = 0; core < mapping.size(); core++) {
            for (int other = 0; other < core; other++) {
                cost += sharing[core][other] * mapping.get(core).distanceTo(mapping.get(other));
            }
        }
        return cost;
    }

    /** A clearly cheaper mapping onto the same CPUs, or else {@code present}. */
    List<Cpu> improve(List<Cpu> present) {
        List<Cpu> proposed = map(present);
        return cost(proposed) < (1 - CLEAR_GAIN) * cost(present) ? proposed : present;
    }

    List<Cpu> map(List<Cpu> present) {
        List<Cpu> mapping = new ArrayList<>(present);
        place(
                IntStream.range(0, present.size()).boxed().toList(),
                present.stream().sorted(Cpu.TREE_ORDER).toList(),
                mapping);
        polish(mapping);
        return List.copyOf(mapping);
    }

    /** Halves the CPUs where the tree does, and the cores so that the fewest bytes pass between the halves. */
    private void place(List<Integer> cores, List<Cpu> cpus, List<Cpu> mapping) {
        if (cpus.size() == 1) {
            mapping.set(cores.get(0), cpus.get(0));
            return;
        }
        int middle = branchNearMiddle(cpus);
        List<Cpu> left = cpus.subList(0, middle);
        List<Integer> some = new Bisection(sharing, cores).side(middle);
        List<Integer> rest = cores.stream().filter(core -> !some.contains(core)).toList();
        boolean turn = some.size() == rest.size() && countOn(left, rest, mapping) > countOn(left, some, mapping);
        place(turn ? rest : some, left, mapping);
        place(turn ? some : rest, cpus.subList(middle, cpus.size()), mapping);
    }

    private static long countOn(List<Cpu> cpus, List<Integer> cores, List<Cpu> mapping) {
        return cores.stream().map(mapping::get).filter(cpus::contains).count();
    }

    private static int branchNearMiddle(List<Cpu> cpus) {
        return Collections.min(
                IntStream.range(1, cpus.size()).boxed().toList(),
                Comparator.<Integer>comparingInt(at -> cpus.get(at - 1).partingLevel(cpus.get(at)))
                        .thenComparingInt(at -> Math.abs(2 * at - cpus.size())));
    }

    /** Halving sees one level at a time. In an uneven tree, swapping two cores can still gain. */
    private void polish(List<Cpu> mapping) {
        int[][] distances = mapping.stream()
                .map(cpu -> mapping.stream().mapToInt(cpu::distanceTo).toArray())
                .toArray(int[][]::new);
        int[] seats = IntStream.range(0, mapping.size()).toArray();
        boolean gained = true;
        for (int pass = 0; gained && pass < MAX_POLISHING_PASSES; pass++) {
            gained = false;
            for (int one = 0; one < seats.length; one++) {
                for (int other = 0; other < one; other++) {
                    if (gainOfSwap(one, other, seats, distances) > 0) {
                        int seat = seats[one];
                        seats[one] = seats[other];
                        seats[other] = seat;
                        Collections.swap(mapping, one, other);
                        gained = true;
                    }
                }
            }
        }
    }

    private double gainOfSwap(int one, int other, int[] seats, int[][] distances) {
        double gain = 0;
        for (int third = 0; third < seats.length; third++) {
            if (third != one && third != other) {
                gain += (sharing[one][third] - sharing[other][third])
                        * (distances[seats[one]][seats[third]] - distances[seats[other]][seats[third]]);
            }
        }
        return gain;
    }
}
