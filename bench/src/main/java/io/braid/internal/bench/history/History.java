package io.braid.internal.bench.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What was sent, acknowledged and read, checked as it happens. A record gets its offset from whoever reports it first,
 * a producer or a reader, and every later report must agree. It is thread-safe.
 */
public final class History {
    private static final int MAX_VIOLATIONS_KEPT = 50;
    private static final long UNPLACED = -1;

    /** One producer's records in one lane. */
    private static final class Strand {
        long[] offsets = new long[16];
        int sent;
        int acknowledged;
    }

    /** How many records of each strand had been sent at some moment. */
    public static final class Mark {
        private final int[] sent;

        private Mark(int[] sent) {
            this.sent = sent;
        }
    }

    private final int producers;
    private final int lanes;
    private final Values values;
    private final Strand[] strands;
    private final List<String> violations = new ArrayList<>();
    private long acknowledged;
    private long read;

    History(int producers, int lanes, Values values) {
        this.producers = producers;
        this.lanes = lanes;
        this.values = values;
        strands = new Strand[producers * lanes];
        Arrays.setAll(strands, index -> new Strand());
    }

    /** Names the next record, which the caller then sends. */
    synchronized Values.Id next(int producer, int lane) {
        Values.Id id = new Values.Id(producer, lane, strands[producer * lanes + lane].sent);
        Strand strand = strands[index(id)];
        if (strand.sent == strand.offsets.length) {
            strand.offsets = Arrays.copyOf(strand.offsets, 2 * strand.sent);
        }
        strand.offsets[strand.sent++] = UNPLACED;
        return id;
    }

    synchronized void acknowledged(Values.Id id, int lane, long offset) {
        acknowledged++;
        strands[index(id)].acknowledged++;
        place("The producer", id, lane, offset);
    }

    /** Keeps only the first few, since one defect tends to show in many records. */
    public synchronized void violation(String sentence) {
        if (violations.size() < MAX_VIOLATIONS_KEPT) {
            violations.add(sentence);
        }
    }

    public synchronized List<String> violations() {
        return List.copyOf(violations);
    }

    public synchronized long acknowledgedRecords() {
        return acknowledged;
    }

    /** By all readers together. */
    public synchronized long readRecords() {
        return read;
    }

    public synchronized Mark mark() {
        return new Mark(Arrays.stream(strands).mapToInt(strand -> strand.sent).toArray());
    }

    /** A sentence about the records before the mark that have no acknowledgement, if there are any. */
    synchronized List<String> unacknowledged(Mark mark) {
        return shortfall("No acknowledgement came for", mark, index -> strands[index].acknowledged);
    }

    private List<String> shortfall(String start, Mark mark, IntUnaryOperator done) {
        long records = 0;
        Set<Integer> where = new TreeSet<>();
        for (int index = 0; index < strands.length; index++) {
            if (done.applyAsInt(index) < mark.sent[index]) {
                records += mark.sent[index] - done.applyAsInt(index);
                where.add(index % lanes);
            }
        }
        return records == 0 ? List.of() : List.of("%s %d records in lanes %s.".formatted(start, records, where));
    }

    private void place(String witness, Values.Id id, int lane, long offset) {
        long[] offsets = strands[index(id)].offsets;
        long known = offsets[id.sequence()];
        if (lane != id.lane()) {
            violation("Moved: %s got %s in lane %d.".formatted(witness, id, lane));
        } else if (known == UNPLACED) {
            offsets[id.sequence()] = offset;
        } else if (known != offset) {
            violation("Moved: %s got %s at offset %d, and it was at %d.".formatted(witness, id, offset, known));
        }
    }

    private int index(Values.Id id) {
        return id.producer() * lanes + id.lane();
    }

    private boolean wasSent(Values.Id id) {
        return id.producer() < producers && id.lane() < lanes && id.sequence() < strands[index(id)].sent;
    }

    /** One pass over every lane from its start. */
    final class Reading {
        private final String name;
        private final int[] nextSequence = new int[strands.length];
        private final long[] nextOffset = new long[lanes];

        Reading(String name) {
            this.name = name;
        }

        void read(int lane, long offset, byte @Nullable [] value) {
            Values.Id id = values.identify(value);
            synchronized (History.this) {
                read++;
                if (offset < nextOffset[lane]) {
                    violation("Out of order: %s got offset %d of lane %d after offset %d."
                            .formatted(name, offset, lane, nextOffset[lane] - 1));
                }
                nextOffset[lane] = offset + 1;
                if (id == null || !wasSent(id)) {
                    violation("Changed: %s got a value that nobody sent at offset %d of lane %d."
                            .formatted(name, offset, lane));
                } else {
                    follow(id, offset);
                    place(name, id, lane, offset);
                }
            }
        }

        /** A sentence about the records before the mark that it has not come to, if there are any. */
        List<String> unread(Mark mark) {
            synchronized (History.this) {
                return shortfall(name + " did not get", mark, index -> nextSequence[index]);
            }
        }

        /** Called at the end of every lane, when nothing is being sent. */
        void end() {
            unread(mark()).forEach(sentence -> violation("Lost: " + sentence));
        }

        private void follow(Values.Id id, long offset) {
            int expected = nextSequence[index(id)];
            if (id.sequence() != expected) {
                String kind = id.sequence() < expected ? "Duplicated or reordered" : "Lost or reordered";
                violation("%s: %s got %s at offset %d, where record %d was due."
                        .formatted(kind, name, id, offset, expected));
            }
            nextSequence[index(id)] = Math.max(expected, id.sequence() + 1);
        }
    }
}
