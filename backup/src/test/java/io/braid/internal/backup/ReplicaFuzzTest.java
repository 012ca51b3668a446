package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** An input is a byte of options and a file, which is inspected, and on which a backup is started and put to work. */
class ReplicaFuzzTest extends FuzzTarget {
    private static final Segment SEGMENT =
            Segment.of(9, "a", "b").checkpoint(5).chunk(2, "c", "d").pointer(new Pointer(0, 1, 2, 3, 4));
    private static final List<String> NAMES =
            List.of(SEGMENT.file(false), SEGMENT.file(true), Segment.LOG + ".fence", RunMarker.NAME);
    private static final int UNREPAIRED = 4;
    private static final int RESTORE = 8;
    private static final int HEADER_CHECKSUM = 12;

    ReplicaFuzzTest() {
        super(600);
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        SimRig rig = new SimRig();
        rig.store(SEGMENT);
        ByteBuf open = rig.contents(NAMES.get(0));
        rig.fenced(SEGMENT);
        rig.seal(SEGMENT, SEGMENT.count());
        ByteBuf sealed = rig.contents(NAMES.get(1));
        return List.of(
                input(0, open),
                input(RESTORE, open),
                input(0, sealed),
                input(1, sealed),
                input(1 | RESTORE, sealed),
                input(2, rig.contents(NAMES.get(2))),
                input(3, rig.contents(NAMES.get(3))));
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        // The backup's own buffers and threads.
        allow(4 << 20);
        Choices choices = new Choices(input);
        int options = choices.below(256);
        String name = NAMES.get(options % NAMES.size());
        ByteBuf bytes = Unpooled.wrappedBuffer(choices.rest());
        if ((options & UNREPAIRED) == 0 && bytes.isReadable(FileHeader.BYTES)) {
            bytes.setInt(HEADER_CHECKSUM, new EntryChecksum().of(bytes, 0, HEADER_CHECKSUM));
            Checksums.repairSections(
                    bytes,
                    ReplicaId.ofFile(name) == null
                            ? FileHeader.BYTES
                            : Checksums.repairEntries(bytes, FileHeader.BYTES));
        }
        SimDisk disk = new SimDisk();
        try (DiskFile file = disk.create(name)) {
            file.write(0, bytes.nioBuffer());
        }

        Inspection inspection = new Inspection(disk);
        FileCheck check = inspection.files().get(0);
        assertThat(check.position()).isBetween(0L, Math.max(FileHeader.BYTES, check.bytes()));
        int length = inspection.replicas().stream()
                .mapToInt(Inspection.ReplicaCheck::length)
                .sum();
        try (SimRig rig = new SimRig(1, disk)) {
            use(rig, length, check.isIntact(), (options & RESTORE) != 0);
        } catch (UncheckedIOException e) {
            assertThat(e).hasCauseInstanceOf(UnknownFormatException.class);
            return false;
        }
        return check.isIntact();
    }

    private static void use(SimRig rig, int length, boolean intact, boolean restore) {
        int fencedLength = rig.call(SEGMENT.fence(1)).succeeded() ? rig.fencedLength(SEGMENT) : length;
        read(rig, fencedLength, false);
        if (length == 0) {
            return;
        }
        read(rig, length, intact);
        if (restore) {
            rig.call(new RestoreReplica(Segment.LOG, SEGMENT.id, length, List.of()));
        } else {
            rig.decide(SEGMENT, length);
            rig.runSeconds(2);
        }
        read(rig, length, intact);
    }

    private static void read(SimRig rig, int limit, boolean intact) {
        List<Request<?>> reads = List.of(
                new ReadEntries(Segment.LOG, SEGMENT.id, 0, limit, Integer.MAX_VALUE),
                new ReadRanges(Segment.LOG, SEGMENT.id, new int[] {0}, new int[] {limit}),
                new ReadLane(Segment.LOG, SEGMENT.id, limit, 1, 0, 0, 0, Integer.MAX_VALUE),
                new ReadLane(Segment.LOG, SEGMENT.id, limit, 2, 1, 0, 0, 1),
                new ListRows(Segment.LOG, SEGMENT.id, limit, 0));
        for (Request<?> request : reads) {
            Outcome<?> outcome = rig.call(request);
            if (!outcome.succeeded()) {
                assertThat(intact)
                        .as("an intact file fails with %s", outcome.failure())
                        .isFalse();
            } else if (!(request instanceof ListRows)) {
                assertThat(Entries.verify(outcome.payload(), new EntryChecksum())
                                .fault())
                        .isNull();
            }
        }
    }

    private static byte[] input(int options, ByteBuf file) {
        return ByteBufUtil.getBytes(Unpooled.buffer().writeByte(options).writeBytes(file.duplicate()));
    }
}
