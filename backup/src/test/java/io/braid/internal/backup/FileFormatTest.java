package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FileFormatTest {
    private final SimRig rig = new SimRig();
    private final Segment segment = Segment.of(5).chunk(2, "a").chunk(1, "b");

    @Test
    void aSealedReplicaHasItsDocumentedLayout() throws IOException {
        rig.seal(rig.store(segment), 3);
        ByteBuf checksums = Unpooled.buffer();
        IntStream.range(0, 3)
                .forEach(entry -> checksums.writeInt(Entry.checksum(segment.entries(), segment.position(entry))));
        ByteBuf summary = Unpooled.buffer().writeLong(5).writeLong(4).writeInt(Segment.PREDECESSOR_LENGTH);
        summary.writeInt(274).writeInt(new EntryChecksum().of(checksums, 0, 12)).writeInt(2);
        ByteBuf index = Unpooled.buffer();
        index.writeLong(1)
                .writeLong(1)
                .writeLong(0)
                .writeLong(1000)
                .writeInt(0)
                .writeInt(153)
                .writeInt(121);
        index.writeLong(2)
                .writeLong(1)
                .writeLong(0)
                .writeLong(1000)
                .writeInt(0)
                .writeInt(32)
                .writeInt(121);

        ByteBuf expected = header("BRAIDREP").writeBytes(segment.entries());
        Sections.write(expected, 2, true, index);
        Sections.write(expected, 1, true, summary);
        expected.writeInt(2).writeInt(274).writeCharSequence("BRAIDEND", StandardCharsets.US_ASCII);

        assertThat(rig.contents("3-5.sealed")).isEqualTo(expected);
    }

    @Test
    void aFenceHasItsDocumentedLayout() throws IOException {
        rig.call(segment.fence(7)).response();

        ByteBuf expected = header("BRAIDFEN");
        Sections.write(expected, 1, true, Unpooled.copyInt(3, 7));

        assertThat(rig.contents("3.fence")).isEqualTo(expected);
    }

    @Test
    void anUnknownSectionIsSkippedUnlessItIsMandatory() throws IOException {
        rig.seal(rig.store(segment), 3);

        addSection(false);
        assertThat(rig.values(segment.readLane())).containsExactly("b");
        assertThat(rig.meter("damaged")).isZero();

        addSection(true);
        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.UNSUPPORTED);
    }

    @Test
    void damageOutsideTheEntriesLosesNoneOfThem() throws IOException {
        rig.seal(rig.store(segment), 3);
        for (int index = 0; index < rig.contents("3-5.sealed").writerIndex(); index++) {
            SimDisk disk = rig.simDisk.copy();
            disk.flipBit("3-5.sealed", index, index % Byte.SIZE);
            Outcome<ReadLane.Result> read = new SimRig(index, disk).call(segment.readLane());

            if (index >= FileHeader.BYTES + segment.position(2) && index < FileHeader.BYTES + segment.length()) {
                assertThat(read.failure().error()).isEqualTo(ErrorCode.DAMAGED);
            } else {
                assertThat(TestChunks.values(read.payload())).containsExactly("b");
            }
        }
    }

    @Test
    void aFenceWithAFlippedBitIsDiscardedAndReportedAsALoss() {
        rig.fencedLength(segment);
        for (int seed = 0; seed < 200; seed++) {
            SimDisk disk = rig.simDisk.copy();
            assertThat(disk.flipBit(new Simulator(seed).random(), name -> name.endsWith(".fence")))
                    .isEqualTo("3.fence");
            SimRig damaged = new SimRig(seed, disk);

            assertThat(damaged.backup.loss()).isEqualTo(Register.Loss.ANYTHING);
            assertThat(damaged.files()).isEmpty();
            damaged.store(new Segment(Segment.LOG + 1, 6));
        }
    }

    @Test
    void otherFilesInTheFolderAreLeftAlone() throws IOException {
        List<String> names = List.of("03-5.open", "3-99999999999999999999.open", "9999999999.fence", "notes.new");
        for (String name : names) {
            rig.disk.create(name).close();
        }

        rig.restart();

        assertThat(rig.meter("replicas") + rig.meter("damaged")).isZero();
        assertThat(rig.files()).isEqualTo(names);
    }

    private void addSection(boolean mandatory) throws IOException {
        rig.edit("3-5.sealed", bytes -> {
            ByteBuf footer = bytes.copy(bytes.writerIndex() - 16, 16);
            Sections.write(bytes.writerIndex(bytes.writerIndex() - 16), 99, mandatory, Unpooled.copyInt(1));
            bytes.writeBytes(footer);
        });
        rig.restart();
    }

    private static ByteBuf header(String magic) {
        ByteBuf header = Unpooled.buffer()
                .writeBytes(magic.getBytes(StandardCharsets.US_ASCII))
                .writeInt(1);
        return header.writeInt(new EntryChecksum().of(header, 0, 12));
    }
}
