package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.entry.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;

/** Record batches that a node must refuse. */
final class BadBatches {
    private static final int MEGABYTE = 1_000_000;
    private static final int PIECE_MEGABYTES = 20;

    private BadBatches() {}

    static byte[] withWrongChecksum() {
        byte[] batch = withWrongCount();
        batch[batch.length - 1] ^= 1;
        return batch;
    }

    static byte[] withWrongCount() {
        return batch(Codec.NONE, Integer.MAX_VALUE, new byte[40]);
    }

    /** Snappy shrinks nothing by more than 21 times, so a batch of the usual limit of 8 MiB holds no more than this. */
    static int inflatedMegabytes(Codec codec) {
        return codec == Codec.SNAPPY ? 160 : 2000;
    }

    /** Zeros. All codecs but LZ4 let pieces follow each other, which saves compressing them all. */
    static byte[] inflating(Codec codec) throws IOException {
        int pieceMegabytes = codec == Codec.LZ4 ? inflatedMegabytes(codec) : PIECE_MEGABYTES;
        ByteBufferOutputStream piece = new ByteBufferOutputStream(MEGABYTE);
        Compression compression =
                Compression.of(codec.name().toLowerCase(Locale.ROOT)).build();
        try (OutputStream plain = compression.wrapForOutput(piece, Batch.VERSION)) {
            byte[] zeros = new byte[MEGABYTE];
            for (int i = 0; i < pieceMegabytes; i++) {
                plain.write(zeros);
            }
        }
        byte[] bytes = new byte[piece.position()];
        piece.buffer().get(0, bytes);
        ByteArrayOutputStream pieces = new ByteArrayOutputStream();
        for (int i = 0; i < inflatedMegabytes(codec) / pieceMegabytes; i++) {
            pieces.writeBytes(bytes);
        }
        return batch(codec, 1, pieces.toByteArray());
    }

    private static byte[] batch(Codec codec, int count, byte[] records) {
        byte[] bytes = new byte[Batch.HEADER_BYTES + records.length];
        ByteBuffer batch = ByteBuffer.wrap(bytes)
                .putInt(Batch.LENGTH, bytes.length - Batch.LEADER_EPOCH)
                .put(Batch.MAGIC, Batch.VERSION)
                .putShort(Batch.ATTRIBUTES, (short) codec.id())
                .putInt(Batch.LAST_OFFSET_DELTA, count - 1)
                .putInt(Batch.RECORD_COUNT, count)
                .put(Batch.HEADER_BYTES, records);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, Batch.ATTRIBUTES, bytes.length - Batch.ATTRIBUTES);
        batch.putInt(Batch.CHECKSUM, (int) checksum.getValue());
        return bytes;
    }
}
