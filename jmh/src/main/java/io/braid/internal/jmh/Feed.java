package io.braid.internal.jmh;

import io.braid.client.Braid;
import io.braid.client.ChunkListener;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.StreamConfig;
import io.braid.client.StreamWriter;
import java.nio.ByteBuffer;

/** A new stream, and a producer with the default settings that appends to it. */
final class Feed implements ChunkListener {
    static final String STREAM = "records";

    private static final int STREAMLETS = 16;

    /** A long run then does not fill the disk, and the reading benchmark's records all stay. */
    private static final long RETENTION_BYTES = 256L << 20;

    private final ByteBuffer value = Chunks.newValue();
    private final Producer producer;
    private final StreamWriter writer;

    Feed(Braid braid, int chunkBytes) {
        StreamConfig config = StreamConfig.defaults().withStreamlets(STREAMLETS).withReplicas(1);
        braid.admin().createStream(STREAM, config.withRetentionBytes(RETENTION_BYTES));
        producer = braid.producer().chunkBytes(chunkBytes).build();
        writer = producer.writer(STREAM, this);
    }

    void append(int records) {
        for (int i = 0; i < records; i++) {
            writer.append(null, value);
        }
    }

    /** Throws unless all that was appended is stored. */
    void flush() {
        producer.flush();
    }

    @Override
    public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {}

    /** {@link #flush} reports it. */
    @Override
    public void onFailed(String stream, int streamlet, int records, SendException failure) {}
}
