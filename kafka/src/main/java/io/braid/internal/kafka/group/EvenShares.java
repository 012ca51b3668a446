package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.LaneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** One run of {@link Assignor#UNIFORM}. Readers keep what they had, and the rest goes to whoever has least. */
final class EvenShares {
    /** One pass evens out equal subscriptions. Unequal ones may need lanes passed along a chain. */
    private static final int MAX_PASSES = 16;

    /** Lanes that the same readers subscribe to, which are therefore all alike. */
    private final class Pool {
        final BitSet readers;
        final Map<Integer, ArrayDeque<Long>> byHolder = new HashMap<>();
        final List<Long> free = new ArrayList<>();

        Pool(BitSet readers) {
            this.readers = readers;
        }

        /** Returns whether any lane has changed hands. */
        boolean level() {
            NavigableSet<Integer> takers = new TreeSet<>(byLoad);
            readers.stream().forEach(takers::add);
            for (Long lane : free) {
                int taker = requireNonNull(takers.pollFirst());
                give(taker, lane);
                takers.add(taker);
            }
            free.clear();
            NavigableSet<Integer> givers = new TreeSet<>(byLoad);
            givers.addAll(byHolder.keySet());
            boolean moved = false;
            while (loads[givers.last()] > loads[takers.first()] + 1) {
                List<Integer> pair = List.of(givers.last(), takers.first());
                pair.forEach(givers::remove);
                pair.forEach(takers::remove);
                give(pair.get(1), take(pair.get(0)));
                takers.addAll(pair);
                pair.stream().filter(byHolder::containsKey).forEach(givers::add);
                moved = true;
            }
            return moved;
        }

        void give(int reader, Long lane) {
            byHolder.computeIfAbsent(reader, key -> new ArrayDeque<>()).add(lane);
            loads[reader]++;
        }

        /** What the reader was given last, which spares the lanes that it had. */
        private Long take(int reader) {
            ArrayDeque<Long> lanes = requireNonNull(byHolder.get(reader));
            if (lanes.size() == 1) {
                byHolder.remove(reader);
            }
            loads[reader]--;
            return lanes.removeLast();
        }
    }

    private final List<Set<Long>> shares;
    private final int[] loads;
    private final Comparator<Integer> byLoad;
    private final List<Pool> pools = new ArrayList<>();

    EvenShares(List<Assignor.Reader> readers, Map<Assignor.Source, BitSet> subscribers, List<Set<Long>> shares) {
        this.shares = shares;
        this.loads = new int[readers.size()];
        this.byLoad = Comparator.<Integer>comparingInt(reader -> loads[reader]).thenComparingInt(reader -> reader);
        Map<Long, Integer> holders = new HashMap<>();
        for (int i = 0; i < readers.size(); i++) {
            for (Long lane : readers.get(i).had()) {
                holders.put(lane, i);
            }
        }
        Map<BitSet, Pool> byReaders = new LinkedHashMap<>();
        subscribers.forEach((source, some) -> {
            Pool pool = byReaders.computeIfAbsent(some, Pool::new);
            for (int index = 0; index < source.lanes(); index++) {
                Long lane = LaneId.of(source.streamId(), index);
                Integer holder = holders.get(lane);
                if (holder != null && some.get(holder)) {
                    pool.give(holder, lane);
                } else {
                    pool.free.add(lane);
                }
            }
        });
        pools.addAll(byReaders.values());
        pools.sort(Comparator.comparingInt(pool -> pool.readers.cardinality()));
    }

    void fill() {
        boolean unsettled = true;
        for (int pass = 0; pass < MAX_PASSES && unsettled; pass++) {
            unsettled = pass == 0 && pools.size() > 1;
            for (Pool pool : pools) {
                unsettled |= pool.level();
            }
        }
        pools.forEach(pool ->
                pool.byHolder.forEach((reader, lanes) -> shares.get(reader).addAll(lanes)));
    }
}
