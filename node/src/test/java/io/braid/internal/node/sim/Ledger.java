package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/** What became of each transaction, as far as anyone was told. It fails at an aborted read or a torn commit. */
final class Ledger {
    /** One transaction. Its records are numbered from 0. */
    static final class Entry {
        final int id;
        int records;
        boolean mayCommit;
        boolean committed;
        boolean aborted;
        boolean seen;

        Entry(int id) {
            this.id = id;
        }

        /** Mostly small, and now and then enough to roll a segment. */
        byte[] nextValue() {
            return ByteBuffer.allocate(8 + (id * 7 + records) % 23 * 40)
                    .putInt(id)
                    .putInt(records++)
                    .array();
        }

        void onDecided(boolean commit) {
            committed |= commit;
            aborted |= !commit;
            assertThat(committed && aborted)
                    .as("transaction %d went both ways", id)
                    .isFalse();
            assertThat(seen && aborted)
                    .as("transaction %d was read, and then aborted", id)
                    .isFalse();
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    Entry begin() {
        entries.add(new Entry(entries.size()));
        return entries.get(entries.size() - 1);
    }

    Entry get(int id) {
        return entries.get(id);
    }

    /** A reader of committed records got this value. Returns what names the record. */
    long onRead(byte[] value) {
        Entry entry = entries.get(ByteBuffer.wrap(value).getInt());
        entry.seen = true;
        assertThat(entry.mayCommit && !entry.aborted)
                .as("transaction %d may be read", entry.id)
                .isTrue();
        return ByteBuffer.wrap(value).getLong();
    }

    /** {@code read} is all that a reader got, after every transaction was decided. */
    void requireWhole(Set<Long> read) {
        for (Entry entry : entries) {
            long found = LongStream.range(0, entry.records)
                    .filter(number -> read.contains((long) entry.id << 32 | number))
                    .count();
            assertThat(found)
                    .as("the records read of transaction %d", entry.id)
                    .isEqualTo(entry.committed || entry.seen ? entry.records : 0);
        }
    }
}
