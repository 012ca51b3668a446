package io.braid.internal.kafka.group;

import io.braid.internal.broker.consumergroup.Lodging;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.Errors;

/** One consumer group's notes in its log. What is changed goes into the log as one entry, at {@link #write}. */
final class Notes {
    static final int MAX_MEMBERS = 4096;

    /** All notes go into one entry of a checkpoint. */
    private static final int MAX_BYTES = 16 << 20;

    private static final String HEAD = "";

    private final Lodging lodging;
    private final String name;
    private final Map<String, byte[]> changed = new LinkedHashMap<>();

    Notes(Lodging lodging, String name) {
        this.lodging = lodging;
        this.name = name;
    }

    Head head() {
        byte[] bytes = lodging.stored(name).notes().get(HEAD);
        return bytes == null ? Head.NONE : Wire.read(Unpooled.wrappedBuffer(bytes), Head.class);
    }

    <T> List<T> members(Class<T> type) {
        return lodging.stored(name).notes().tailMap(HEAD, false).values().stream()
                .map(bytes -> Wire.read(Unpooled.wrappedBuffer(bytes), type))
                .toList();
    }

    /** Why the notes cannot grow by so much now, or NONE. */
    Errors refusal(long moreBytes) {
        if (moreBytes > 0 && lodging.stored(name).noteBytes() + moreBytes > MAX_BYTES) {
            return Errors.GROUP_MAX_SIZE_REACHED;
        }
        Failure failure = lodging.refusal(moreBytes <= 0 ? 0 : 1 + moreBytes / StoredGroup.BYTES_PER_ROW);
        if (failure == null) {
            return Errors.NONE;
        }
        return failure.retriable() ? Errors.COORDINATOR_NOT_AVAILABLE : Errors.GROUP_MAX_SIZE_REACHED;
    }

    /** The same, for putting this row in place of the member's. */
    Errors refusal(String memberId, Record row) {
        byte[] former = lodging.stored(name).notes().get(memberId);
        return refusal((long) encode(row).length - (former == null ? 0 : former.length));
    }

    void put(Head head) {
        put(HEAD, head);
    }

    void put(String memberId, Record row) {
        changed.put(memberId, encode(row));
    }

    void remove(String memberId) {
        changed.put(memberId, new byte[0]);
    }

    void write() {
        Map<String, byte[]> stored = lodging.stored(name).notes();
        List<GroupChange.Note> notes = changed.entrySet().stream()
                .filter(note -> !Arrays.equals(note.getValue(), stored.get(note.getKey())))
                .map(note -> new GroupChange.Note(note.getKey(), note.getValue()))
                .toList();
        changed.clear();
        if (!notes.isEmpty()) {
            lodging.write(GroupChange.ofNotes(name, notes));
        }
    }

    /** Of a consumer group without members. */
    void removeHead() {
        remove(HEAD);
        write();
    }

    private static byte[] encode(Record row) {
        ByteBuf bytes = Unpooled.buffer();
        Wire.write(bytes, row);
        return ByteBufUtil.getBytes(bytes);
    }
}
