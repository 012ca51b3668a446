package io.braid.internal.cli.perf;

import io.braid.client.Braid;
import io.braid.client.ChunkListener;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import java.nio.ByteBuffer;

/** A Braid producer on the path without allocation: a writer per stream, and one completion per chunk. */
final class BraidSender implements LoadTarget.Sender {
    private final Braid braid;
    private final StreamWriter[] writerByLane;
    private final int[] streamletByLane;

    /** Takes the client over. */
    BraidSender(Braid braid, Lanes lanes, Workload workload, LoadTarget.Completions completions) {
        this.braid = braid;
        Producer producer = braid.producer()
                .chunkBytes(workload.chunkBytes())
                .linger(workload.linger())
                .bufferBytes(workload.bufferBytes())
                .build();
        writerByLane = new StreamWriter[lanes.count()];
        streamletByLane = new int[lanes.count()];
        for (int lane = 0; lane < lanes.count(); lane++) {
            streamletByLane[lane] = lanes.streamlet(lane);
            writerByLane[lane] = streamletByLane[lane] == 0
                    ? producer.writer(lanes.stream(lane), new Listener(lane, completions))
                    : writerByLane[lane - 1];
        }
    }

    @Override
    public void send(int lane, ByteBuffer value) {
        writerByLane[lane].append(streamletByLane[lane], null, value);
    }

    @Override
    public void close() {
        try {
            braid.close();
        } catch (SendException alreadyCounted) {
            // The listeners have heard of every record that failed.
        }
    }

    private record Listener(int firstLane, LoadTarget.Completions completions) implements ChunkListener {
        @Override
        public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
            completions.acknowledged(firstLane + streamlet, records);
        }

        @Override
        public void onFailed(String stream, int streamlet, int records, SendException failure) {
            completions.failed(firstLane + streamlet, records, failure);
        }
    }
}
