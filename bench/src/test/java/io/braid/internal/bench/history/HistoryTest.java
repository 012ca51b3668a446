package io.braid.internal.bench.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private final Values values = new Values(32);
    private final History history = new History(2, 2, values);
    private final History.Reading reader = history.new Reading("The reader");
    private final Values.Id first = history.next(0, 0);
    private final Values.Id second = history.next(0, 0);

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void acceptsInterleavedProducersGapsAndReadsBeforeAcknowledgements(long seed) {
        Random random = new Random(seed);
        History sound = new History(2, 2, values);
        History.Reading reading = sound.new Reading("The reader");
        long[] offsets = new long[2];
        for (int i = 0; i < 10_000; i++) {
            Values.Id id = sound.next(random.nextInt(2), random.nextInt(2));
            long offset = offsets[id.lane()] += 1 + random.nextInt(3);
            List<Runnable> reports = Arrays.asList(
                    () -> sound.acknowledged(id, id.lane(), offset),
                    () -> reading.read(id.lane(), offset, values.of(id)));
            Collections.shuffle(reports, random);
            reports.forEach(Runnable::run);
        }
        reading.end();

        assertThat(sound.violations()).isEmpty();
        assertThat(sound.unacknowledged(sound.mark())).isEmpty();
    }

    @Test
    void findsARecordLostInTheMiddle() {
        read(second, 1);
        assertOnly("Lost or reordered");
    }

    @Test
    void findsAnAcknowledgedRecordLostAtTheEnd() {
        history.acknowledged(second, 0, 1);
        read(first, 0);
        reader.end();
        assertOnly("Lost: The reader did not get 1 records in lanes [0]");
    }

    @Test
    void findsARecordThatOneReaderSawAndALaterOneDoesNot() {
        read(first, 0);
        read(second, 1);
        history.new Reading("The next").end();
        assertOnly("Lost: The next did not get 2 records");
    }

    @Test
    void findsARecordStoredTwice() {
        read(first, 0);
        read(first, 1);
        assertThat(history.violations()).first().asString().startsWith("Duplicated");
    }

    @Test
    void findsSwappedRecords() {
        read(second, 0);
        read(first, 1);
        assertThat(history.violations()).hasSize(2).allMatch(sentence -> sentence.contains("reordered"));
    }

    @Test
    void findsTwoRecordsAtOneOffset() {
        read(first, 0);
        read(history.next(1, 0), 0);
        assertOnly("Out of order");
    }

    @Test
    void findsARecordAtAnotherOffsetThanAcknowledged() {
        history.acknowledged(first, 0, 0);
        read(first, 5);
        assertOnly("Moved");
    }

    @Test
    void findsAnAcknowledgementThatDisagreesWithAnEarlierRead() {
        read(first, 0);
        history.acknowledged(first, 0, 5);
        assertOnly("Moved");
    }

    @Test
    void findsReadersThatDisagree() {
        read(first, 0);
        history.new Reading("The next").read(0, 1, values.of(first));
        assertOnly("Moved");
    }

    @Test
    void findsARecordInAnotherLane() {
        reader.read(1, 0, values.of(first));
        assertOnly("Moved");
    }

    @Test
    void findsARecordThatNobodySent() {
        read(new Values.Id(0, 0, 2), 0);
        read(new Values.Id(7, 0, 0), 1);
        reader.read(0, 2, null);
        assertThat(history.violations()).hasSize(3).allMatch(sentence -> sentence.startsWith("Changed"));
    }

    @Test
    void findsEveryFlippedBitAndEveryCutInAValue() {
        byte[] value = values.of(first);
        for (int bit = 0; bit < 8 * value.length; bit++) {
            BitSet bits = BitSet.valueOf(value);
            bits.flip(bit);
            assertThat(values.identify(Arrays.copyOf(bits.toByteArray(), value.length)))
                    .isNull();
            assertThat(values.identify(Arrays.copyOf(value, bit / 8))).isNull();
        }
    }

    @Test
    void waitsOnlyForWhatWasSentBeforeAMark() {
        History.Mark mark = history.mark();
        history.next(1, 1);
        history.acknowledged(first, 0, 0);
        assertThat(history.unacknowledged(mark)).hasSize(1);

        history.acknowledged(second, 0, 1);
        assertThat(history.unacknowledged(mark)).isEmpty();
    }

    private void read(Values.Id id, long offset) {
        reader.read(id.lane(), offset, values.of(id));
    }

    private void assertOnly(String start) {
        assertThat(history.violations()).singleElement().asString().startsWith(start);
    }
}
