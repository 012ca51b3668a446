package io.braid.internal.cli.admin;

import io.braid.client.StreamConfig;
import io.braid.internal.protocol.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How much of a stream is kept: a picocli mixin that create and alter share. */
final class RetentionOptions {
    private static final String NONE = "none";

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Option(
            names = "--retention",
            order = 8,
            paramLabel = "TIME|none",
            description = "How long records are kept, such as 7d. A new stream keeps them for ever.")
    @Nullable
    String age;

    @Option(
            names = "--retention-size",
            order = 9,
            paramLabel = "SIZE|none",
            description = "How much is kept, such as 10GiB, counting one copy. A new stream has no limit.")
    @Nullable
    String size;

    boolean areGiven() {
        return age != null || size != null;
    }

    StreamConfig applyTo(StreamConfig config) {
        StreamConfig changed = config;
        try {
            if (age != null) {
                changed = age.equalsIgnoreCase(NONE)
                        ? changed.withoutRetention()
                        : changed.withRetention(Units.parseDuration(age));
            }
            if (size != null) {
                changed = size.equalsIgnoreCase(NONE)
                        ? changed.withoutRetentionBytes()
                        : changed.withRetentionBytes(Units.parseBytes(size));
            }
            return changed;
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage() + " For no limit, write " + NONE + ".");
        }
    }
}
