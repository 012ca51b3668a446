package io.braid.internal.flink.source;

import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.flink.VersionedFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * The stored forms of the source's state. Numbers are big-endian, and text is as {@link java.io.DataOutput} writes it.
 *
 * <pre>
 * split       text stream, i32 streamlet, i32 lane, i64 stream id, i32 part, i64 offset, i64 stop, u8 follows start
 * enumerator  text cluster id, u8 complete, i32 n, n * (i64 id, text name, i32 lanes), i32 m, m * split
 * </pre>
 */
public final class StateFormat {
    public static final VersionedFormat<LaneSplit> SPLIT =
            new VersionedFormat<>("source", StateFormat::writeSplit, StateFormat::readSplit);
    public static final VersionedFormat<EnumeratorState> ENUMERATOR =
            new VersionedFormat<>("source", StateFormat::writeEnumerator, StateFormat::readEnumerator);

    private StateFormat() {}

    private static void writeSplit(LaneSplit split, DataOutputView out) throws IOException {
        out.writeUTF(split.lane().stream());
        out.writeInt(split.lane().streamlet());
        out.writeInt(split.lane().lane());
        out.writeLong(split.streamId());
        out.writeInt(split.part());
        out.writeLong(split.offset());
        out.writeLong(split.stopOffset());
        out.writeBoolean(split.followsStart());
    }

    private static LaneSplit readSplit(DataInputView in) throws IOException {
        StreamLane lane = new StreamLane(in.readUTF(), in.readInt(), in.readInt());
        return new LaneSplit(lane, in.readLong(), in.readInt(), in.readLong(), in.readLong(), in.readBoolean());
    }

    private static void writeEnumerator(EnumeratorState state, DataOutputView out) throws IOException {
        Discovered discovered = state.discovered();
        out.writeUTF(discovered.clusterId());
        out.writeBoolean(discovered.complete());
        out.writeInt(discovered.streams().size());
        for (Map.Entry<Long, Discovered.Known> stream : discovered.streams().entrySet()) {
            out.writeLong(stream.getKey());
            out.writeUTF(stream.getValue().name());
            out.writeInt(stream.getValue().lanes());
        }
        out.writeInt(state.unassigned().size());
        for (LaneSplit split : state.unassigned()) {
            writeSplit(split, out);
        }
    }

    private static EnumeratorState readEnumerator(DataInputView in) throws IOException {
        String clusterId = in.readUTF();
        boolean complete = in.readBoolean();
        Map<Long, Discovered.Known> streams = new LinkedHashMap<>();
        for (int left = readCount(in); left > 0; left--) {
            streams.put(in.readLong(), new Discovered.Known(in.readUTF(), readCount(in)));
        }
        List<LaneSplit> unassigned = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            unassigned.add(readSplit(in));
        }
        return new EnumeratorState(new Discovered(clusterId, streams, complete), unassigned);
    }

    private static int readCount(DataInputView in) throws IOException {
        return (int) Arguments.notNegative("A count", in.readInt());
    }
}
