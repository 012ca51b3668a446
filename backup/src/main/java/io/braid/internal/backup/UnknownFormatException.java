package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;

/** A file is intact, but only a later release can read it. */
final class UnknownFormatException extends IOException {
    private final String reason;

    UnknownFormatException(String file, String cause) {
        super("The backup cannot read " + file + ": " + cause + ". Run the release that wrote it, or a later one.");
        this.reason = cause;
    }

    String reason() {
        return reason;
    }

    /** As {@link Sections#read}, except that {@link MalformedException} means damage and nothing else. */
    static List<Sections.Section> sections(String file, ByteBuf bytes, int... knownTags) throws UnknownFormatException {
        List<Sections.Section> all = Sections.readAll(bytes);
        try {
            return Sections.known(all, knownTags);
        } catch (MalformedException e) {
            throw new UnknownFormatException(file, requireNonNull(e.getMessage()));
        }
    }
}
