package io.braid.internal.cli;

import io.braid.client.BraidException;
import io.braid.internal.cli.perf.LoadException;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.NodeException;
import io.braid.internal.node.settings.SettingsException;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs the braid command. It exits with 0 on success, 1 on a failure and 2 on wrong usage. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Logging.configure(arguments.length > 0 && arguments[0].equals("node"));
        System.exit(run(Terminal.system(), arguments));
    }

    /** The command with as many of its subcommands as the arguments need: without any, all of them. */
    static CommandLine commandLine(Terminal terminal, String... arguments) {
        CommandLine braid = new CommandLine(new BraidCommand(), new Factory(terminal));
        BraidCommand.subcommandsFor(arguments).forEach(braid::addSubcommand);
        return braid;
    }

    static int run(Terminal terminal, String... arguments) {
        CommandLine braid = commandLine(terminal, arguments);
        braid.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setOut(new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, StandardCharsets.UTF_8))
                .setParameterExceptionHandler((mistake, unused) -> wrongUsage(terminal, mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, failure));
        try {
            return braid.execute(arguments);
        } catch (OutOfMemoryError e) {
            terminal.error(
                    "Java ran out of memory (" + e.getMessage() + "). Give it more, as with BRAID_JAVA_OPTS=-Xmx2g.");
            return ExitCode.SOFTWARE;
        }
    }

    private static int wrongUsage(Terminal terminal, ParameterException mistake) {
        terminal.error(UsageMessage.of(mistake));
        UnmatchedArgumentException.printSuggestions(mistake, terminal.err());
        terminal.err()
                .println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, Exception failure) {
        if (failure instanceof Output.ClosedException || ExitHook.isExiting()) {
            return ExitCode.OK;
        }
        if (failure instanceof SettingsException) {
            terminal.error(String.valueOf(failure.getMessage()));
            return ExitCode.USAGE;
        }
        if (failure instanceof CommandException
                || failure instanceof BraidException
                || failure instanceof NodeException
                || failure instanceof LoadException) {
            terminal.error(String.valueOf(failure.getMessage()));
        } else {
            LoggerFactory.getLogger(Main.class).error("The command failed unexpectedly", failure);
            terminal.error("Braid failed unexpectedly: " + failure + ". To see where, run it again with"
                    + " BRAID_JAVA_OPTS=-D" + Logging.BRAID_LEVEL + "=info.");
        }
        return ExitCode.SOFTWARE;
    }

    /** Hands the terminal to each command whose constructor asks for it. */
    private record Factory(Terminal terminal) implements CommandLine.IFactory {
        @Override
        public <T> T create(Class<T> type) throws Exception {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (Arrays.equals(constructor.getParameterTypes(), new Class<?>[] {Terminal.class})) {
                    constructor.setAccessible(true);
                    return type.cast(constructor.newInstance(terminal));
                }
            }
            return CommandLine.defaultFactory().create(type);
        }
    }
}
