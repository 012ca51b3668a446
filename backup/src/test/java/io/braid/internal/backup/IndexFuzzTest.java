package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An input picks a sealed replica, changes its trailer, and reads through that. Whatever is served must be sound. */
class IndexFuzzTest extends FuzzTarget {
    private static final ReplicaId ID = new ReplicaId(Segment.LOG, 9);
    private static final ByteBufAllocator HEAP =
            new Simulator(1).newProcess("backup").newLoop().allocator();
    private static final int LANES = 7;

    private record Sealed(Segment segment, byte[] file) {}

    /** Indexes of one and two levels, then index runs of two and three. */
    private final List<Sealed> replicas =
            List.of(sealed(5, false), sealed(100, false), sealed(200, true), sealed(8500, true));

    IndexFuzzTest() throws IOException {
        super(1000);
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int replica : new int[] {0, 1, 2, 255}) {
            byte[] seed = new byte[40];
            seed[0] = (byte) replica;
            seed[1] = 2;
            seeds.add(seed);
        }
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        Choices choices = new Choices(input);
        int choice = choices.below(256);
        Sealed replica = replicas.get(choice == 255 ? 3 : choice % 3);
        // Copies of the file, a rebuilt index, and the answers.
        allow(64L * replica.file.length);
        ByteBuf bytes = Unpooled.copiedBuffer(replica.file);
        int trailer = FileHeader.BYTES + replica.segment.length();
        for (int edits = choices.below(8); edits > 0; edits--) {
            edit(bytes, trailer, replica.segment.count() - 1, choices);
        }
        if (!choices.rarely()) {
            Checksums.repairSections(bytes, trailer);
        }
        SimDisk disk = new SimDisk();
        try (DiskFile file = disk.create(ID.fileName(true))) {
            file.write(0, bytes.nioBuffer());
        }
        BackupConfig config = new BackupConfig(0, Rig.WINDOW, "", 1, Rig.WINDOW, 0);
        Catalog catalog = new Catalog(
                disk,
                new Space(config, disk, new Simulator(1).newProcess("backup").newLoop()));
        catalog.addFound(ID, true);
        for (int i = 0; i < 3; i++) {
            readLane(new Reads(catalog, ID, HEAP), replica.segment, choices);
        }
        listRows(new Reads(catalog, ID, HEAP), replica.segment, choices);
        return !catalog.isDamaged(ID);
    }

    /** Changes a field of a page, counted from the first or the last, or one of the summary and footer. */
    private static void edit(ByteBuf bytes, int trailer, int rows, Choices choices) {
        int ints = (bytes.writerIndex() - trailer) / Integer.BYTES;
        int rank = choices.below(rows);
        int row = rank / IndexPages.PAGE_ROWS * IndexPages.PAGE_BYTES + Sections.HEADER_BYTES + IndexPages.rowOf(rank);
        int index = choices.flag()
                ? bytes.writerIndex() - Integer.BYTES * (1 + choices.below(Math.min(ints, 1200)))
                : trailer + row + Integer.BYTES * choices.below(Rows.BYTES / Integer.BYTES);
        bytes.setInt(index, (int) choices.number(bytes.getInt(index)));
    }

    private static void readLane(Reads reads, Segment segment, Choices choices) {
        ReadLane request = new ReadLane(
                ID.logId(),
                ID.segmentId(),
                size(choices, segment.length()),
                choices.number(1L + choices.below(LANES)),
                choices.number(0),
                choices.number(0),
                (int) choices.number(0),
                size(choices, Integer.MAX_VALUE));
        Outcome<ReadLane.Result> outcome = new Outcome<>();
        reads.readLane(request, outcome);
        if (!outcome.succeeded()) {
            assertThat(outcome.failure().error()).isIn(ErrorCode.DAMAGED, ErrorCode.UNSUPPORTED);
            return;
        }
        Entries entries = Entries.verify(outcome.payload(), new EntryChecksum());
        assertThat(entries.fault()).isNull();
        assertThat(IntStream.range(0, entries.count()).allMatch(i -> entries.laneId(i) == request.laneId()))
                .isTrue();
    }

    private static void listRows(Reads reads, Segment segment, Choices choices) {
        ListRows request = new ListRows(ID.logId(), ID.segmentId(), size(choices, segment.length()), size(choices, 0));
        Outcome<ListRows.Result> outcome = new Outcome<>();
        reads.listRows(request, outcome);
        if (!outcome.succeeded()) {
            assertThat(outcome.failure().error()).isIn(ErrorCode.DAMAGED, ErrorCode.UNSUPPORTED);
            return;
        }
        ByteBuf rows = outcome.payload();
        for (int row = 0; row < rows.writerIndex(); row += Rows.BYTES) {
            int position = Rows.position(rows, row);
            int length = Rows.length(rows, row);
            if (position < 0 || length < Entry.HEADER_BYTES || length > request.limit() - position) {
                throw new AssertionError("A row has " + length + " bytes at " + position);
            }
        }
    }

    /** The endpoint refuses negative ones. */
    private static int size(Choices choices, int usual) {
        return (int) choices.number(usual) & Integer.MAX_VALUE;
    }

    private static Sealed sealed(int rows, boolean run) throws IOException {
        Segment segment = new Segment(ID.logId(), ID.segmentId());
        for (int row = 0; row < rows; row++) {
            if (run) {
                segment.pointer(new Pointer(row / 3, 1 + row * LANES / rows, row, 10L * row, row + 1));
            } else {
                segment.chunk(1 + row % LANES, "v");
            }
        }
        SimRig rig = new SimRig();
        return new Sealed(
                segment, ByteBufUtil.getBytes(rig.contents(rig.sealed(segment).file(true))));
    }
}
