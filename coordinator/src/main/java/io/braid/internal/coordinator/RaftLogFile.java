package io.braid.internal.coordinator;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * How far one of Ratis's log files is intact. The file is an 8-byte header, and then for each entry a varint length, a
 * protobuf message, and a CRC32C of both. Ratis fills it with zeros ahead of its writes.
 */
public final class RaftLogFile {
    private static final byte[] HEADER = "RaftLog1".getBytes(StandardCharsets.US_ASCII);
    private static final int MAX_VARINT_BYTES = 4;
    private static final int SECTOR_BYTES = 512;

    /** Every message starts with its term, which is field 1 and above 0. */
    private static final byte TERM_TAG = 0x08;

    private static final int NONE = -1;

    /** What follows the intact entries. */
    public enum Tail {
        NOTHING,
        /** An entry that a crash left half written. */
        TORN,
        DAMAGED
    }

    private final byte[] bytes;
    private int intactBytes = HEADER.length;
    private long entries;

    public RaftLogFile(byte[] bytes) {
        this.bytes = bytes;
        for (; isIntact(intactBytes); entries++) {
            intactBytes = declaredEnd(intactBytes);
        }
    }

    /** A crash while the file was created leaves only the start of its header. */
    public boolean hasHeader() {
        int differs = Arrays.mismatch(bytes, HEADER);
        return differs < 0 || differs == HEADER.length || isZero(differs, bytes.length);
    }

    public int intactBytes() {
        return intactBytes;
    }

    public long entries() {
        return entries;
    }

    public Tail tail() {
        if (isZero(intactBytes, bytes.length)) {
            return Tail.NOTHING;
        }
        boolean torn = !wasWrittenWhole(intactBytes)
                && IntStream.range(intactBytes, bytes.length).noneMatch(this::isIntact);
        return torn ? Tail.TORN : Tail.DAMAGED;
    }

    private boolean isIntact(int start) {
        int end = declaredEnd(start);
        if (end == NONE) {
            return false;
        }
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, end - Integer.BYTES - start);
        return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(end - Integer.BYTES);
    }

    /** A killed process leaves zeros at an entry's end, and a power cut leaves them in whole sectors. */
    private boolean wasWrittenWhole(int start) {
        int end = declaredEnd(start);
        if (end == NONE || bytes[end - 1] == 0) {
            return false;
        }
        for (int sector = start - start % SECTOR_BYTES + SECTOR_BYTES;
                sector + SECTOR_BYTES <= end;
                sector += SECTOR_BYTES) {
            if (isZero(sector, sector + SECTOR_BYTES)) {
                return false;
            }
        }
        return true;
    }

    /** Where the entry at {@code start} ends, or {@link #NONE} when no entry that fits the file starts there. */
    private int declaredEnd(int start) {
        int length = 0;
        for (int i = 0; i < MAX_VARINT_BYTES && start + i + 1 < bytes.length; i++) {
            length |= (bytes[start + i] & 0x7F) << (7 * i);
            if (bytes[start + i] >= 0) {
                int message = start + i + 1;
                boolean fits = length > 0 && length <= bytes.length - message - Integer.BYTES;
                return fits && bytes[message] == TERM_TAG ? message + length + Integer.BYTES : NONE;
            }
        }
        return NONE;
    }

    private boolean isZero(int from, int to) {
        return IntStream.range(from, to).allMatch(i -> bytes[i] == 0);
    }
}
