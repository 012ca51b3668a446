package io.braid.internal.cli.records;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How records look as text: a picocli mixin that produce and consume share. */
final class FormatOptions {
    enum Format {
        LINES,
        JSONL
    }

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--format",
            paramLabel = "lines|jsonl",
            description = "lines (the default) has one value per line. jsonl has one JSON object per"
                    + " line, with keys, headers, timestamp and version.")
    Format format = Format.LINES;

    @Option(
            names = "--key-separator",
            paramLabel = "S",
            description =
                    "In lines, what stands between a key and its value; \\t is a tab. A line without it has no key.")
    @Nullable
    String keySeparator;

    boolean isJson() {
        return format == Format.JSONL;
    }

    /** Empty when lines carry no keys. */
    byte[] keySeparator() {
        if (keySeparator == null) {
            return new byte[0];
        }
        if (isJson()) {
            throw new ParameterException(
                    command.commandLine(), "--key-separator is for --format lines. In jsonl, the key is a field.");
        }
        if (keySeparator.isEmpty() || keySeparator.contains("\n")) {
            throw new ParameterException(
                    command.commandLine(), "--key-separator needs one or more characters, and no newline.");
        }
        return keySeparator.replace("\\t", "\t").getBytes(StandardCharsets.UTF_8);
    }
}
