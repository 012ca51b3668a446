package io.braid.internal.coordinator;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts off the entry that a crash left half written in Ratis's open log file, which Ratis would take for damage. Its
 * setting to go on regardless would also drop committed entries after real damage.
 */
final class TornTail {
    private static final Logger LOG = LoggerFactory.getLogger(TornTail.class);

    private TornTail() {}

    /** Throws, and changes nothing, when the file is damaged in a way that a crash does not explain. */
    static void cut(Path file) throws IOException {
        RaftLogFile log = new RaftLogFile(Files.readAllBytes(file));
        RaftLogFile.Tail tail = log.tail();
        if (tail == RaftLogFile.Tail.DAMAGED) {
            throw new IOException("the Raft log " + file + " is damaged at byte " + log.intactBytes()
                    + ". If other coordinators have their data, delete this node's coordinator folder,"
                    + " and it rejoins them.");
        }
        if (tail == RaftLogFile.Tail.TORN) {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.truncate(log.intactBytes()).force(true);
            }
            LOG.info("Cut a half-written entry off {} at byte {}.", file, log.intactBytes());
        }
    }
}
