package io.braid.internal.cli;

import java.util.Random;

final class Samples {
    private Samples() {}

    /** Random bytes that the lines format keeps exactly: they have no byte-order mark or CRLF, and end in a newline. */
    static byte[] lines(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        bytes[0] = '\n';
        bytes[length - 1] = '\n';
        for (int i = 1; i < length; i++) {
            if (bytes[i] == '\n' && bytes[i - 1] == '\r') {
                bytes[i - 1] = '\n';
                i -= 2;
            }
        }
        return bytes;
    }
}
