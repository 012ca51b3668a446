package io.braid.internal.node.sim;

import com.github.luben.zstd.Zstd;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.Choices;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Collections;
import java.util.List;

/** Chunks with right checksums and any header. */
final class FuzzChunks {
    private FuzzChunks() {}

    static ByteBuf next(FuzzValues values, Choices choices, boolean fromKafka) {
        long laneId = values.number("laneId", choices);
        long producerId = values.number("producerId", choices);
        int sequence = (int) values.number("sequence", choices);
        long transaction = choices.number(List.of(0L, 1L, 0L, 2L));
        String value = ".".repeat(choices.of(List.of(1, 0, 300, 5000, 40_000)));
        String[] records = Collections.nCopies(1 + choices.below(3), value).toArray(String[]::new);
        ByteBuf chunk = TestChunks.chunk(laneId, producerId, sequence, sequence, choices.number(1000), records);
        int attributes = fromKafka && transaction != 0 ? Batch.TRANSACTIONAL : 0;
        if (choices.rarely()) {
            byte[] plain = ByteBufUtil.getBytes(chunk, Chunk.MIN_BYTES, chunk.writerIndex() - Chunk.MIN_BYTES);
            chunk.writerIndex(Chunk.MIN_BYTES).writeBytes(Zstd.compress(plain));
            attributes |= io.braid.internal.protocol.batch.Codec.ZSTD.id();
        }
        chunk.setShort(Chunk.ENVELOPE_BYTES + Batch.ATTRIBUTES, attributes);
        chunk.setShort(Chunk.ENVELOPE_BYTES + Batch.PRODUCER_EPOCH, (int) values.number("producerEpoch", choices));
        Chunk.address(chunk, 0, chunk.writerIndex(), laneId, (int) choices.number(sequence), transaction);
        if (choices.rarely()) {
            choices.garble(chunk.slice(0, Math.min(chunk.writerIndex(), 2 * Chunk.MIN_BYTES)));
        }
        Checksums.repairEntries(chunk, 0);
        return chunk;
    }
}
