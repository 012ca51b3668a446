package io.braid.internal.bench.scale;

import static java.util.Objects.requireNonNull;

import io.braid.internal.bench.scale.MemberProcess.Event;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who owned each one-lane stream when, and what was read of it, from the files of {@link MemberProcess members}. */
final class Ownerships {
    /** The end moves with each read, until it is known. */
    private static final class Span {
        final long fromMicros;
        long toMicros;

        Span(long fromMicros) {
            this.fromMicros = fromMicros;
            this.toMicros = fromMicros;
        }
    }

    private final List<List<Span>> spans;
    private final List<BitSet> offsets;
    private long reads;
    private long strayReads;

    Ownerships(int streams) {
        spans = Stream.<List<Span>>generate(ArrayList::new).limit(streams).toList();
        offsets = Stream.generate(BitSet::new).limit(streams).toList();
    }

    /** A member that lost its place learns of it late, so its span ends with its last read. */
    void add(String events, long killedMicros) {
        Map<Integer, Span> owned = new HashMap<>();
        for (String line :
                events.substring(0, events.lastIndexOf('\n') + 1).lines().toList()) {
            String[] fields = line.split(" ", -1);
            long micros = Long.parseLong(fields[1]);
            int stream = Integer.parseInt(fields[2]);
            switch (Event.valueOf(fields[0])) {
                case ASSIGNED -> spans.get(stream).add(owned.compute(stream, (key, former) -> new Span(micros)));
                case READ -> onRead(owned.get(stream), micros, stream, Integer.parseInt(fields[3]));
                case REVOKED -> requireNonNull(owned.remove(stream)).toMicros = micros;
                case LOST -> owned.remove(stream);
            }
        }
        owned.values().forEach(span -> span.toMicros = killedMicros);
    }

    long assignments() {
        return spans.stream().mapToLong(List::size).sum();
    }

    /** The times that a lane got an owner while it had one, or was read by a member that did not own it. */
    long conflicts() {
        long conflicts = strayReads;
        for (List<Span> ofStream : spans) {
            ofStream.sort(Comparator.comparingLong(span -> span.fromMicros));
            conflicts += IntStream.range(1, ofStream.size())
                    .filter(i -> ofStream.get(i).fromMicros < ofStream.get(i - 1).toMicros)
                    .count();
        }
        return conflicts;
    }

    long distinctReads() {
        return offsets.stream().mapToLong(BitSet::cardinality).sum();
    }

    long repeatedReads() {
        return reads - distinctReads();
    }

    private void onRead(@Nullable Span span, long micros, int stream, int offset) {
        reads++;
        offsets.get(stream).set(offset);
        if (span == null) {
            strayReads++;
        } else {
            span.toMicros = micros;
        }
    }
}
