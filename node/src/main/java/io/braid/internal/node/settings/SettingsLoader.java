package io.braid.internal.node.settings;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Gathers settings from several sources, and remembers where each came from. A later source wins. */
public final class SettingsLoader {
    private static final Set<String> OTHER_VARIABLES = Set.of(
            "BRAID_SERVERS",
            "BRAID_JAVA_OPTS",
            "BRAID_USER",
            "BRAID_PASSWORD",
            "BRAID_PASSWORD_FILE",
            "BRAID_MECHANISM",
            "BRAID_TLS",
            "BRAID_CA_FILE",
            "BRAID_CERT_FILE",
            "BRAID_KEY_FILE");

    private final Map<String, Given> given = new TreeMap<>();

    private record Given(String text, String source) {}

    public SettingsLoader file(Path file) {
        Map<String, SettingsFile.Line> seen = new HashMap<>();
        for (SettingsFile.Line line : SettingsFile.read(file)) {
            SettingsFile.Line earlier = seen.put(put(line.key(), line.value(), line.source()), line);
            if (earlier != null && !earlier.value().equals(line.value())) {
                throw new SettingsException(line.key() + " is set twice, in " + earlier.source() + " and in "
                        + line.source() + ". Remove one.");
            }
        }
        return this;
    }

    public SettingsLoader environment(Map<String, String> variables) {
        new TreeMap<>(variables).forEach((name, value) -> {
            if (name.startsWith(Setting.VARIABLE_PREFIX) && !OTHER_VARIABLES.contains(name)) {
                put(Settings.named(name, Setting::variable, "the environment").key(), value, "the variable " + name);
            }
        });
        return this;
    }

    /** Takes the {@code KEY=VALUE} arguments of {@code --set}. */
    public SettingsLoader flags(List<String> assignments) {
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw new SettingsException(
                        "--set takes KEY=VALUE, such as segment.memory=1GiB, but was given '" + assignment + "'.");
            }
            put(assignment.substring(0, equals), assignment.substring(equals + 1), "--set");
        }
        return this;
    }

    /** @param source completes "from ..." in an error */
    public SettingsLoader values(Map<String, String> values, String source) {
        new TreeMap<>(values).forEach((key, value) -> put(key, value, source));
        return this;
    }

    /** Unless {@code node.cores} is given, sets it for a node that has only that many of the machine's processors. */
    public SettingsLoader processors(int processors) {
        int cores = NodeSettings.checkedMemory(this).cores(processors);
        given.putIfAbsent(Settings.NODE_CORES.key(), new Given(Integer.toString(cores), "this machine"));
        return this;
    }

    /** What has been gathered, by key, and not yet checked. */
    public Map<String, String> values() {
        Map<String, String> values = new TreeMap<>();
        given.forEach((key, value) -> values.put(key, value.text()));
        return values;
    }

    public NodeSettings load() {
        return new NodeSettings(this);
    }

    <T> Optional<T> find(Setting<T> setting) {
        try {
            return Optional.ofNullable(given.get(setting.key()))
                    .map(Given::text)
                    .map(setting.parser());
        } catch (IllegalArgumentException e) {
            throw wrong(setting, String.valueOf(e.getMessage()));
        }
    }

    /** For a setting whose declared default is a value rather than a description. */
    <T> T get(Setting<T> setting) {
        return find(setting).orElseGet(() -> setting.parser().apply(setting.defaultValue()));
    }

    SettingsException wrong(Setting<?> setting, String causeAndFix) {
        Given value = given.get(setting.key());
        String source = value == null ? "its default" : value.source();
        return new SettingsException(
                "The setting " + setting.key() + " (from " + source + ") is wrong. " + causeAndFix);
    }

    private String put(String name, String value, String source) {
        String key = Settings.named(name.strip(), Setting::key, source).key();
        given.put(key, new Given(value.strip(), source));
        return key;
    }
}
