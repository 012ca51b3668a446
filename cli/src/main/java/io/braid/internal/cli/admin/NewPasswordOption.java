package io.braid.internal.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.Secrets;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --new-password-file} option, as a picocli mixin. */
final class NewPasswordOption {
    private static final int MAX_INPUT_BYTES = 4096;

    @Option(
            names = "--new-password-file",
            order = 1,
            paramLabel = "FILE",
            description = "Holds the password, of 8 to 256 printable ASCII characters. - is standard input.")
    @Nullable
    String file;

    /** Returns null when the option is not given. */
    @Nullable
    String read(Terminal terminal) {
        if (file == null) {
            return null;
        }
        try {
            return file.equals("-") ? fromInput(terminal) : Secrets.inFile(Path.of(file));
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw CommandException.of("read standard input", e);
        }
    }

    private static String fromInput(Terminal terminal) throws IOException {
        Console console = terminal.interactive() ? System.console() : null;
        String password = console != null
                ? typed(console)
                : new String(terminal.in().readNBytes(MAX_INPUT_BYTES), UTF_8).replaceAll("^\\uFEFF|[\\r\\n]+$", "");
        String fault = Scram.passwordFault(password);
        if (fault != null) {
            throw new CommandException("Standard input does not hold a password. " + fault);
        }
        return password;
    }

    private static String typed(Console console) {
        char[] password = console.readPassword("New password: ");
        return password == null ? "" : new String(password);
    }
}
