package io.braid.internal.kafka.group;

import io.braid.internal.protocol.entry.LaneId;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which the broker shares lanes out, under the names of Kafka's own. */
enum Assignor {
    /** As evenly as the subscriptions allow, and with as few moves. */
    UNIFORM,
    /** Each topic by itself, in runs. Members with the same subscription get the same partitions of equal topics. */
    RANGE;

    record Source(long streamId, int lanes) {}

    /** A member: what it subscribes to, as one set for all who agree on that, and what was meant for it so far. */
    record Reader(Set<Source> sources, Set<Long> had) {}

    static @Nullable Assignor named(String name) {
        return Stream.of(values())
                .filter(assignor -> assignor.kafkaName().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The one that most members have asked for. */
    static Assignor elect(List<AssignedMember.Wishes> wishes) {
        return Collections.max(
                List.of(values()),
                Comparator.comparingLong(assignor -> wishes.stream()
                        .filter(wished -> wished.assignor().equals(assignor.kafkaName()))
                        .count()));
    }

    String kafkaName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The lanes of each reader, in their order. */
    List<Set<Long>> assign(List<Reader> readers) {
        Map<Source, BitSet> subscribers = new TreeMap<>(Comparator.comparingLong(Source::streamId));
        IdentityHashMap<Set<Source>, BitSet> alike = new IdentityHashMap<>();
        for (int i = 0; i < readers.size(); i++) {
            alike.computeIfAbsent(readers.get(i).sources, key -> new BitSet()).set(i);
        }
        alike.forEach((sources, some) -> sources.forEach(source ->
                subscribers.computeIfAbsent(source, key -> new BitSet()).or(some)));
        List<Set<Long>> shares =
                Stream.<Set<Long>>generate(HashSet::new).limit(readers.size()).toList();
        if (this == RANGE) {
            subscribers.forEach((source, some) -> inRuns(source, some.stream().toArray(), shares));
        } else {
            new EvenShares(readers, subscribers, shares).fill();
        }
        return shares;
    }

    private static void inRuns(Source source, int[] readers, List<Set<Long>> shares) {
        int index = 0;
        for (int i = 0; i < readers.length; i++) {
            int end = index + source.lanes / readers.length + (i < source.lanes % readers.length ? 1 : 0);
            for (; index < end; index++) {
                shares.get(readers[i]).add(LaneId.of(source.streamId, index));
            }
        }
    }
}
