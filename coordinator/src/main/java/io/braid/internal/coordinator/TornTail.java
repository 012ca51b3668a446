package io.braid.internal.coordinator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts off the entry that a crash left half written in Ratis's open log file. Ratis fills the file with zeros ahead of
 * its writes, and so takes such an entry for damage. Its setting to go on regardless would also drop committed entries
 * after real damage.
 *
 * <p>The file is an 8-byte header, and then for each entry a varint length, a protobuf message, and a CRC32C of both.
 */
final class TornTail {
    private static final Logger LOG = LoggerFactory.getLogger(TornTail.class);
    private static final int FILE_HEADER_BYTES = 8;
    private static final int MAX_VARINT_BYTES = 4;
    private static final int SECTOR_BYTES = 512;

    /** Every message starts with its term, which is field 1 and above 0. */
    private static final byte TERM_TAG = 0x08;

    private static final int NONE = -1;

    private final byte[] bytes;

    private TornTail(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Throws, and changes nothing, when the file is damaged in a way that a crash does not explain. */
    static void cut(Path file) throws IOException {
        TornTail log = new TornTail(Files.readAllBytes(file));
        int end = FILE_HEADER_BYTES;
        while (log.isIntact(end)) {
            end = log.declaredEnd(end);
        }
        if (log.isZero(end, log.bytes.length)) {
            return;
        }
        if (log.wasWrittenWhole(end) || IntStream.range(end, log.bytes.length).anyMatch(log::isIntact)) {
            throw new IOException("the Raft log " + file + " is damaged at byte " + end
                    + ". If other coordinators have their data, delete this node's coordinator folder,"
                    + " and it rejoins them.");
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(end).force(true);
        }
        LOG.info("Cut a half-written entry off {} at byte {}.", file, end);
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
