package io.braid.internal.node.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An input is a settings file. Its lines are tried as flags and variables too, and their values as quantities. */
class ConfigFuzzTest extends FuzzTarget {
    private static final String FULL = """
            # A comment
            node.id = 1
            node.roles: broker, backup, \\
                coordinator
            node.rack = "a # b\\u00e9"
            node.cores=2
            data.dir = C:\\new\\data
            listen=0.0.0.0:7400
            advertise=[::1]:7400
            external.listen=0.0.0.0:7401
            external.advertise=example:1
            kafka.external.listen=k:9093
            http.listen=none
            coordinators=0@a:7400,1@[::1]:7400:7600,2@c:7400
            memory=1.5 GiB
            disk.limit=none
            auth.allow-anyone=true
            """;

    private final Path file = Files.createTempFile("braid", ".properties");

    ConfigFuzzTest() throws IOException {
        super(1000);
        file.toFile().deleteOnExit();
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        seeds.add(FULL.getBytes(StandardCharsets.UTF_8));
        seeds.add(FULL.getBytes(StandardCharsets.UTF_16));
        for (Setting<?> setting : Settings.ALL) {
            Stream.of(setting.defaultValue(), setting.range().split(" to ")[0])
                    .filter(value -> parses(() -> setting.parser().apply(value)) && !value.equals("HOST:PORT"))
                    // Some have no effect alone, or name a file.
                    .filter(value -> loads(() -> loader().values(Map.of("node.cores", "1"), "the seed")
                            .values(Map.of(setting.key(), value), "the seed")))
                    .limit(1)
                    .forEach(value -> seeds.add(
                            ("node.cores=1\n" + setting.key() + "=" + value).getBytes(StandardCharsets.UTF_8)));
        }
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        // Jazzer's hooks in regular expressions allocate for each character.
        allow((4 << 20) + (16L << 10) * input.length);
        List<String> lines =
                new String(input, StandardCharsets.UTF_8).lines().limit(20).toList();
        Map<String, String> variables = new HashMap<>();
        for (String line : lines) {
            int equals = line.indexOf('=');
            String value = line.substring(equals + 1);
            String key = line.substring(0, Math.max(0, equals));
            variables.put(Setting.VARIABLE_PREFIX + key.replaceAll("[.-]", "_"), value);
            checkValue(value);
        }
        loads(() -> loader().flags(lines));
        loads(() -> loader().environment(variables));
        Files.write(file, input);
        return loads(() -> loader().file(file));
    }

    /** Otherwise each load would read the machine's files to learn its memory. */
    private static SettingsLoader loader() {
        return new SettingsLoader().values(Map.of("memory", "4GiB"), "the target");
    }

    private static void checkValue(String text) {
        parses(() -> assertThat(Units.parseBytes(text)).isNotNegative());
        parses(() -> assertThat(Units.parseDuration(text).isNegative()).isFalse());
        if (parses(() -> Address.parseList(text))) {
            Address.parseList(text)
                    .forEach(address ->
                            assertThat(Address.parse(address.toString())).isEqualTo(address));
        }
    }

    /** A subclass, such as that for a number's format, would not have a message for users. */
    private static boolean parses(Runnable parser) {
        try {
            parser.run();
            return true;
        } catch (IllegalArgumentException e) {
            if (e.getClass() != IllegalArgumentException.class) {
                throw e;
            }
            return false;
        }
    }

    private static boolean loads(Supplier<SettingsLoader> loader) {
        try {
            loader.get().load();
            return true;
        } catch (SettingsException e) {
            return false;
        }
    }
}
