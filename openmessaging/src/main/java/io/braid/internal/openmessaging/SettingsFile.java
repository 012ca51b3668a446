package io.braid.internal.openmessaging;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** A flat YAML mapping that remembers which keys were asked for, so that it can refuse the others. */
final class SettingsFile {
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();

    SettingsFile(String yaml) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        Object document;
        try {
            document = new Yaml(new SafeConstructor(options)).load(yaml);
        } catch (YAMLException e) {
            throw new IllegalArgumentException("This is not valid YAML: " + e.getMessage(), e);
        }
        if (!(document instanceof Map<?, ?> mapping)) {
            throw new IllegalArgumentException("Expected lines of the form 'setting: value'.");
        }
        mapping.forEach((key, value) -> {
            if (value == null || value instanceof Map || value instanceof Iterable) {
                throw new IllegalArgumentException(key + " must have a single value.");
            }
            values.put(String.valueOf(key), value);
        });
    }

    Optional<String> text(String key) {
        known.add(key);
        return Optional.ofNullable(values.get(key)).map(String::valueOf);
    }

    Optional<Long> number(String key, long least, long most) {
        return text(key).map(text -> {
            if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
                throw refusal(key, "a whole number from " + least + " to " + most, text);
            }
            return Long.parseLong(text);
        });
    }

    Optional<Integer> count(String key, int least, int most) {
        return number(key, least, most).map(Long::intValue);
    }

    Optional<Boolean> flag(String key) {
        return oneOf(key, List.of("true", "false")).map(Boolean::parseBoolean);
    }

    <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        E[] constants = type.getEnumConstants();
        List<String> names = Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return oneOf(key, names).map(name -> constants[names.indexOf(name)]);
    }

    void refuseUnknownKeys() {
        for (String key : values.keySet()) {
            if (!known.contains(key)) {
                throw new IllegalArgumentException(
                        "There is no setting '" + key + "'. The settings are " + String.join(", ", known) + ".");
            }
        }
    }

    private Optional<String> oneOf(String key, List<String> names) {
        return text(key).map(text -> {
            if (!names.contains(text)) {
                throw refusal(key, "one of " + String.join(", ", names), text);
            }
            return text;
        });
    }

    private static IllegalArgumentException refusal(String key, String expected, String text) {
        return new IllegalArgumentException(key + " must be " + expected + ", not '" + text + "'.");
    }
}
