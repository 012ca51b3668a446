package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexTest {
    private static final int LANES = 128;

    private final SimRig rig = new SimRig();

    @Test
    void rowsAreTheSameWhenOpenScannedAndSealedAtEveryLimit() {
        Segment segment = rig.store(interleaved(5, ListRows.PAGE_ROWS + 500).checkpoint(10));
        int[] limits = {0, 1, 100, ListRows.PAGE_ROWS + 1, ListRows.PAGE_ROWS + 2, segment.count()};

        for (Runnable change :
                List.<Runnable>of(() -> {}, rig::restart, () -> rig.seal(segment, segment.count()), rig::restart)) {
            change.run();
            for (int entries : limits) {
                assertThat(listed(segment, entries)).as("%d entries", entries).isEqualTo(rows(segment, entries));
            }
        }
        assertThat(rig.meter("damaged")).isZero();
        assertThat(rig.call(new ListRows(Segment.LOG, 5, segment.length() + 1, 0))
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.call(new ListRows(Segment.LOG, 5, segment.length(), Integer.MAX_VALUE))
                        .payload()
                        .isReadable())
                .isFalse();
    }

    @Test
    void everyPointerIsFoundWhateverTheShapeOfTheTree() {
        int page = IndexPages.PAGE_ROWS;
        for (int rows : new int[] {1, page, page + 1, page * page, page * page + 1}) {
            Segment run = new Segment(Segment.LOG, rows);
            IntStream.range(0, rows).forEach(row -> run.pointer(pointer(row)));
            rig.sealed(run);

            for (int row = rows - 1; row >= 0; row -= row % page == 0 ? 1 : Math.min(row % page, page / 2)) {
                Pointer wanted = pointer(row);
                Outcome<ReadLane.Result> read = rig.call(
                        new ReadLane(Segment.LOG, rows, run.length(), wanted.laneId(), 0, 0, wanted.group(), 1));

                assertThat(Pointer.read(read.payload(), 0)).isEqualTo(wanted);
                assertThat(read.response().skipped()).isEqualTo(row % 200);
            }
        }
    }

    @Test
    void aColdLookupTakesAFewReadsAndEachFurtherChunkOne() {
        Segment segment = rig.sealed(interleaved(5, 80 * LANES));
        rig.restart();
        rig.simDisk.resetCounts();

        assertThat(rig.values(segment.readLane(79, segment.count()))).hasSize(1);
        // The header, the footer, the summary, three levels of which the lane spans two pages, and the chunk.
        assertThat(rig.simDisk.reads()).isLessThanOrEqualTo(8);

        rig.simDisk.resetCounts();
        assertThat(rig.values(segment.readLane())).hasSize(80);
        assertThat(rig.simDisk.reads()).isBetween(80 + 3, 80 + 4);
    }

    @Test
    void aDamagedPageIsReportedAndReplacedByOneScan() {
        Segment segment = rig.sealed(interleaved(5, 5 * LANES));
        damageFirstPage(segment);

        assertThat(rig.values(lane(segment, LANES - 1))).hasSize(5);
        assertThat(rig.backup.damagedSegments()).isEmpty();
        assertThat(listed(segment, segment.count())).isEqualTo(rows(segment, segment.count()));
        assertThat(rig.backup.damagedSegments()).containsExactly(5);

        rig.simDisk.resetCounts();
        assertThat(rig.values(segment.readLane())).hasSize(5);
        assertThat(rig.simDisk.reads()).isEqualTo(5);
    }

    @Test
    void aDamagedPageAndADamagedEntryLeaveTheOtherPagesInUse() {
        Segment segment = rig.sealed(interleaved(5, 5 * LANES));
        damageFirstPage(segment);
        rig.simDisk.flipBit(segment.file(true), (long) FileHeader.BYTES + segment.position(2), 0);

        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.values(lane(segment, LANES - 1))).hasSize(5);
    }

    @Test
    void anIntactPageWithAnImpossibleRowCountsAsDamaged() throws IOException {
        int[][] positionsAndLengths = {{200, -1}, {-1 << 30, 1 << 30}, {200, 1 << 20}, {0, 200}};
        for (int[] wrong : positionsAndLengths) {
            SimRig own = new SimRig();
            Segment segment = own.sealed(Segment.of(5, "a", "b", "c"));
            int page = FileHeader.BYTES + segment.length();
            int rowEnd = page + Sections.HEADER_BYTES + 2 * Rows.BYTES;
            own.edit(
                    segment.file(true),
                    bytes -> Checksums.repairSections(
                            bytes.setInt(rowEnd - 2 * Integer.BYTES, wrong[0]).setInt(rowEnd - Integer.BYTES, wrong[1]),
                            page));

            assertThat(own.values(segment.readLane())).containsExactly("a", "b", "c");
            assertThat(own.backup.damagedSegments()).containsExactly(5);
        }
    }

    @Test
    void anInspectionFindsADamagedPage() throws IOException {
        damageFirstPage(rig.sealed(interleaved(5, 5 * LANES)));

        assertThat(new Inspection(rig.disk).replicas().get(0).file().cause()).contains("a page of its index");
    }

    private void damageFirstPage(Segment segment) {
        rig.simDisk.flipBit(segment.file(true), FileHeader.BYTES + segment.length() + 100L, 0);
    }

    private ByteBuf listed(Segment segment, int entries) {
        ByteBuf rows = Unpooled.buffer();
        Outcome<ListRows.Result> page;
        do {
            page = rig.call(
                    new ListRows(Segment.LOG, segment.id, segment.position(entries), rows.writerIndex() / Rows.BYTES));
            assertThat(page.payload().readableBytes()).isLessThanOrEqualTo(ListRows.PAGE_ROWS * Rows.BYTES);
            rows.writeBytes(page.payload());
        } while (page.response().more());
        return rows;
    }

    private static ByteBuf rows(Segment segment, int entries) {
        ByteBuf all = segment.entries();
        ByteBuf rows = Unpooled.buffer();
        IntStream.range(0, entries)
                .mapToObj(segment::position)
                .filter(at -> Entry.type(all, at) == Entry.CHUNK)
                .sorted(Comparator.comparingLong(at -> Chunk.laneId(all, at)))
                .forEach(at -> rows.writeLong(Chunk.laneId(all, at))
                        .writeLong(Chunk.nextOffset(all, at))
                        .writeLong(Chunk.highestTimestamp(all, at))
                        .writeLong(Chunk.brokerTimeMillis(all, at))
                        .writeInt(Chunk.group(all, at))
                        .writeInt(at)
                        .writeInt(Entry.length(all, at)));
        return rows;
    }

    private static ReadLane lane(Segment segment, long laneId) {
        return new ReadLane(Segment.LOG, segment.id, segment.length(), laneId, 0, 0, 0, Integer.MAX_VALUE);
    }

    private static Pointer pointer(int row) {
        return new Pointer(row, row / 200, 7, 10L * row, row + 1L);
    }

    private static Segment interleaved(long id, int chunks) {
        Segment segment = new Segment(Segment.LOG, id);
        IntStream.range(0, chunks).forEach(chunk -> segment.chunk(chunk * 37L % LANES, "v"));
        return segment;
    }
}
