package io.braid.internal.protocol.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyOutputStream;

/** An input is a byte of options and a chunk. What a broker accepts, a consumer must be able to read. */
class ChunkFuzzTest extends FuzzTarget {
    private static final int UNREPAIRED = 1;
    private static final int SMALL_LIMIT = 2;
    private static final int DIRECT = 4;

    /** The records are compressed after the mutation, which would rarely survive a codec. */
    private static final int COMPRESS = 8;

    /** How many bytes one compressed byte can stand for. */
    private static final Map<Codec, Long> RATIOS =
            Map.of(Codec.NONE, 0L, Codec.GZIP, 1032L, Codec.SNAPPY, 22L, Codec.LZ4, 255L, Codec.ZSTD, 1L << 19);

    private final ChunkValidator validator = new ChunkValidator();
    private final RecordReader reader = new RecordReader();
    private final ByteBuf direct = Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(1 << 16));

    ChunkFuzzTest() {
        super(10_000);
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        List<RecordHeader> headers = List.of(
                ReservedHeaders.extraKey(new byte[20]), ReservedHeaders.version(5), new RecordHeader("é", null));
        List<Sample> samples = List.of(
                Sample.of(1000, new byte[2], new byte[30], headers),
                Sample.of(1L << 40, null, "abcabcabcabcabcabcabcabc".getBytes(StandardCharsets.UTF_8), List.of()),
                Sample.of(7, new byte[0], null, List.of()));
        ByteBuf plain = Sample.write(samples, Codec.NONE, Unpooled.buffer());
        byte[] records = recordsOf(plain);
        List<byte[]> seeds = new ArrayList<>();
        for (Codec codec : Codec.values()) {
            seeds.add(input(0, with(plain, codec, compress(codec, records))));
            seeds.add(input(COMPRESS | DIRECT | SMALL_LIMIT, with(plain, codec, records)));
        }
        ByteArrayOutputStream snappy = new ByteArrayOutputStream();
        ByteArrayOutputStream lz4 = new ByteArrayOutputStream();
        write(new SnappyOutputStream(snappy), records);
        write(
                new LZ4FrameOutputStream(
                        lz4,
                        LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                        records.length,
                        LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                        LZ4FrameOutputStream.FLG.Bits.BLOCK_CHECKSUM,
                        LZ4FrameOutputStream.FLG.Bits.CONTENT_SIZE,
                        LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM),
                records);
        seeds.add(input(0, with(plain, Codec.SNAPPY, snappy.toByteArray())));
        seeds.add(input(0, with(plain, Codec.LZ4, lz4.toByteArray())));
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        Choices choices = new Choices(input);
        int options = choices.below(256);
        ByteBuf chunk = prepare(Unpooled.wrappedBuffer(choices.rest()), options);
        int limit = (options & SMALL_LIMIT) != 0 ? 60 : Limits.DEFAULT_MAX_RECORD_BYTES;
        Failure refusal = validator.validate(chunk, 0, chunk.writerIndex(), limit);
        try {
            int records = readAll(chunk);
            if (refusal == null) {
                assertThat(records).isEqualTo(Batch.recordCount(chunk, Chunk.ENVELOPE_BYTES));
            }
        } catch (MalformedException e) {
            assertThat(refusal).as(e.getMessage()).isNotNull();
        }
        return refusal == null;
    }

    private ByteBuf prepare(ByteBuf given, int options) throws IOException {
        ByteBuf chunk = given;
        if (chunk.isReadable(Chunk.MIN_BYTES)) {
            int batch = Math.min(Chunk.batch(chunk, 0), chunk.writerIndex() - Batch.HEADER_BYTES);
            int id = Batch.attributes(chunk, batch) & Codec.ATTRIBUTE_MASK;
            Codec codec = id < Codec.values().length ? Codec.of(id) : Codec.NONE;
            if ((options & COMPRESS) != 0) {
                chunk = with(chunk, codec, compress(codec, recordsOf(chunk)));
            }
            // Two readers each grow an array by doubling, and one of them makes an object of every header.
            allow(32 * Math.min(Entry.MAX_BYTES, RATIOS.get(codec) * chunk.readableBytes()));
            if ((options & UNREPAIRED) == 0) {
                Checksums.repairEntries(chunk.setInt(Integer.BYTES, chunk.writerIndex()), 0);
            }
        }
        return (options & DIRECT) != 0 ? direct.clear().writeBytes(chunk).slice() : chunk;
    }

    private int readAll(ByteBuf chunk) {
        int records = 0;
        try (reader) {
            for (reader.wrap(chunk, 0); reader.next(); records++) {
                reader.records().slice(reader.keyIndex(), Math.max(0, reader.keyLength()));
                reader.records().slice(reader.valueIndex(), Math.max(0, reader.valueLength()));
                List<RecordHeader> headers = reader.headers();
                ReservedHeaders.extraKeysOf(headers);
                ReservedHeaders.versionOf(headers);
            }
        }
        return records;
    }

    private static byte[] compress(Codec codec, byte[] records) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        switch (codec) {
            case NONE -> out.write(records);
            case GZIP -> write(new GZIPOutputStream(out), records);
            case SNAPPY -> out.write(Snappy.compress(records));
            case ZSTD -> out.write(Zstd.compress(records));
            case LZ4 -> {
                Scratch frame = new Scratch();
                int length = Lz4Frames.compress(records, records.length, frame);
                out.write(frame.bytes(), 0, length);
            }
        }
        return out.toByteArray();
    }

    private static void write(OutputStream out, byte[] bytes) throws IOException {
        try (out) {
            out.write(bytes);
        }
    }

    private static byte[] recordsOf(ByteBuf chunk) {
        return ByteBufUtil.getBytes(chunk, Chunk.MIN_BYTES, chunk.writerIndex() - Chunk.MIN_BYTES);
    }

    private static ByteBuf with(ByteBuf chunk, Codec codec, byte[] records) {
        ByteBuf changed = Unpooled.copiedBuffer(ByteBufUtil.getBytes(chunk, 0, Chunk.MIN_BYTES), records);
        return changed.setByte(Chunk.ENVELOPE_BYTES + Batch.ATTRIBUTES + 1, codec.id());
    }

    private static byte[] input(int options, ByteBuf chunk) {
        return ByteBufUtil.getBytes(Unpooled.buffer().writeByte(options).writeBytes(chunk));
    }
}
