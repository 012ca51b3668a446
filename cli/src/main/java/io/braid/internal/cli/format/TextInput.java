package io.braid.internal.cli.format;

import io.braid.internal.cli.terminal.CommandException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/** Opens the text that a command is given. */
public final class TextInput {
    private static final int LONGEST_MARK_BYTES = 4;

    private TextInput() {}

    public static InputStream open(Path file) {
        if (Files.isDirectory(file)) {
            throw new CommandException(file + " is a folder. Name a file.");
        }
        try {
            return Files.newInputStream(file);
        } catch (IOException e) {
            throw CommandException.of("read " + file, e);
        }
    }

    /** Drops a UTF-8 byte-order mark, converts UTF-16 that has a mark to UTF-8, and passes all else unchanged. */
    public static InputStream decode(InputStream in) throws IOException {
        byte[] head = head(in);
        String hex = HexFormat.of().formatHex(head);
        if (hex.startsWith("efbbbf")) {
            return prepend(Arrays.copyOfRange(head, 3, head.length), in);
        }
        // The mark of little-endian UTF-32 begins like that of UTF-16.
        boolean utf16 = hex.startsWith("feff") || (hex.startsWith("fffe") && !hex.equals("fffe0000"));
        return utf16 ? new Utf16Input(prepend(head, in)) : prepend(head, in);
    }

    /** Stops at a newline, so that a short first line in a slow pipe is not held back. */
    private static byte[] head(InputStream in) throws IOException {
        byte[] head = new byte[LONGEST_MARK_BYTES];
        int length = 0;
        for (int next = 0; next != '\n' && length < head.length && (next = in.read()) >= 0; ) {
            head[length++] = (byte) next;
        }
        return Arrays.copyOf(head, length);
    }

    private static InputStream prepend(byte[] head, InputStream in) {
        return new SequenceInputStream(new ByteArrayInputStream(head), in);
    }
}
