package io.braid.internal.kafka.wire;

import io.braid.internal.broker.core.Gather;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/** The record batches of one partition in a fetch response. They lie in others' buffers until that is encoded. */
public final class Batches implements BaseRecords {
    private final List<ByteBuf> buffers = new ArrayList<>(0);
    private final IntArrayList ranges = new IntArrayList();
    private int bytes;

    public void add(ByteBuf buffer, int index, int length) {
        buffers.add(buffer);
        ranges.addInt(index);
        ranges.addInt(length);
        bytes += length;
    }

    /** Keeps the batches that fit, and the first in any case if {@code atLeastOne}. Returns whether that is all. */
    public boolean limit(int maxBytes, boolean atLeastOne) {
        int count = buffers.size();
        while (bytes > maxBytes && buffers.size() > (atLeastOne ? 1 : 0)) {
            buffers.remove(buffers.size() - 1);
            bytes -= ranges.removeAt(ranges.size() - 1);
            ranges.removeAt(ranges.size() - 1);
        }
        return buffers.size() == count;
    }

    @Override
    public int sizeInBytes() {
        return bytes;
    }

    @Override
    public RecordsSend<? extends BaseRecords> toSend() {
        throw new UnsupportedOperationException("Only an Encoder sends these.");
    }

    void addTo(Gather parts) {
        for (int i = 0; i < buffers.size(); i++) {
            parts.add(buffers.get(i), ranges.getInt(2 * i), ranges.getInt(2 * i + 1));
        }
    }
}
