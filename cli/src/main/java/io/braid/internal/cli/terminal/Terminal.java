package io.braid.internal.cli.terminal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * A command's surroundings. Data goes to {@code out}; progress and errors go to {@code err}.
 *
 * @param interactive whether a person is watching {@code err}
 */
public record Terminal(
        InputStream in, Output out, PrintStream err, Map<String, String> environment, boolean interactive) {
    public static final String ERROR_PREFIX = "Error: ";

    public static Terminal system() {
        return new Terminal(
                // A bare FileInputStream seeks in some of its methods, which a pipe refuses.
                System.in,
                new Output(new FileOutputStream(FileDescriptor.out), ClosedPipe::isStandardOutput),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                System.getenv(),
                // Java cannot tell whether stderr is a terminal, so the launcher does.
                Boolean.getBoolean("braid.interactive"));
    }

    public void error(String sentence) {
        err.println(ERROR_PREFIX + sentence);
    }
}
