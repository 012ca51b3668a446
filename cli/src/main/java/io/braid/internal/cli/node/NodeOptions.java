package io.braid.internal.cli.node;

import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.settings.SettingsLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Where a node's settings come from, as a picocli mixin. */
final class NodeOptions {
    @Spec
    CommandSpec command = CommandSpec.create();

    @Option(names = "--config", paramLabel = "FILE", description = "A properties file of settings.")
    @Nullable
    Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting. It wins over the file and over BRAID_* variables.")
    List<String> assignments = new ArrayList<>();

    NodeSettings load(Map<String, String> environment) {
        SettingsLoader settings = new SettingsLoader();
        if (file != null) {
            // The launcher reads the settings first, to size the JVM, and would leave a pipe empty.
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new ParameterException(
                        command.commandLine(), "--config needs a regular file, and " + file + " is not one.");
            }
            settings.file(file);
        }
        return settings.environment(environment).flags(assignments).load();
    }
}
