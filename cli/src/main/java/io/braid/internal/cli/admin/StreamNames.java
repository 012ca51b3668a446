package io.braid.internal.cli.admin;

import io.braid.client.BraidException;
import io.braid.internal.cli.format.LineReader;
import io.braid.internal.cli.format.TextInput;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Progress;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Any number of names, from the arguments and a file: a picocli mixin that create and delete share. */
final class StreamNames {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Parameters(arity = "0..*", paramLabel = "NAME", description = "Up to 249 ASCII letters, digits, '.', '_' and '-'.")
    Set<String> names = new LinkedHashSet<>();

    @Option(names = "--from-file", paramLabel = "FILE", description = "More names, one per line. - is standard input.")
    @Nullable
    String file;

    /** Reads the whole file, so that a bad name stops the command before it has changed anything. */
    void read(Terminal terminal) {
        // With a converter, picocli would call a bad name an unmatched argument.
        names.stream()
                .map(Limits::nameFault)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(fault -> {
                    throw new ParameterException(command.commandLine(), fault);
                });
        if (file == null) {
            if (names.isEmpty()) {
                throw new ParameterException(command.commandLine(), "Give a NAME, or a list of them with --from-file.");
            }
            return;
        }
        String source = file.equals("-") ? "standard input" : file;
        try (InputStream in = file.equals("-") ? terminal.in() : TextInput.open(Path.of(file))) {
            LineReader lines = new LineReader(TextInput.decode(in), 4 * Limits.MAX_NAME_LENGTH);
            for (ByteBuffer line = lines.next(); line != null; line = lines.next()) {
                String name = StandardCharsets.UTF_8.decode(line).toString().strip();
                String fault = lines.isCut()
                        ? "It is too long for a stream name."
                        : name.isEmpty() ? null : Limits.nameFault(name);
                if (fault != null) {
                    throw new CommandException(
                            "Line " + lines.number() + " of " + source + " is wrong, so nothing has changed. " + fault);
                }
                names.add(name);
            }
            names.remove("");
        } catch (IOException e) {
            throw CommandException.of("read " + source, e);
        }
    }

    /** @param done such as "created", for the progress and for a failure part of the way */
    void inBatches(Terminal terminal, int batchSize, String done, Consumer<List<String>> request) {
        List<String> all = List.copyOf(names);
        AtomicInteger next = new AtomicInteger();
        Supplier<String> sofar = () -> Words.count(next.get(), "stream") + " of " + all.size() + " " + done;
        try (Progress progress = all.size() > batchSize ? new Progress(terminal, sofar) : null) {
            while (next.get() < all.size()) {
                int end = Math.min(all.size(), next.get() + batchSize);
                request.accept(all.subList(next.get(), end));
                next.set(end);
            }
        } catch (BraidException e) {
            throw next.get() == 0
                    ? e
                    : new CommandException(e.getMessage() + " There were " + sofar.get() + ": those before '"
                            + all.get(next.get()) + "' in the list.");
        }
    }

    @Override
    public String toString() {
        return names.size() == 1 ? "stream " + names.iterator().next() : Words.count(names.size(), "stream");
    }
}
