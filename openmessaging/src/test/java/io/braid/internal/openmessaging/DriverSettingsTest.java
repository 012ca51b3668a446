package io.braid.internal.openmessaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.braid.client.Compression;
import io.braid.client.Durability;
import io.braid.client.Security;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DriverSettingsTest {
    private static final String EVERY_SETTING = """
            name: Braid
            driverClass: Any
            servers: 127.0.0.1:1,127.0.0.1:2
            caFile: ca.pem
            user: bench
            passwordFile: bench.password
            clients: 3
            replicas: 5
            minReplicas: 4
            durability: fsync
            activeGroups: 2
            virtualLogs: 6
            compression: lz4
            chunkBytes: 1024
            lingerMillis: 7
            producerBufferBytes: 5000000000
            shareProducers: true
            consumerBufferBytes: 4096
            commitMillis: 50
            cleanUp: false
            """;

    @Test
    void readsEverySetting() {
        StreamConfig stream = StreamConfig.defaults()
                .withReplicas(5)
                .withMinReplicas(4)
                .withDurability(Durability.FSYNC)
                .withActiveGroups(2)
                .withVirtualLogs(6);
        assertThat(DriverSettings.parse(EVERY_SETTING))
                .isEqualTo(new DriverSettings(
                        "127.0.0.1:1,127.0.0.1:2",
                        Security.none().withAuthority(Path.of("ca.pem")).withUser("bench", Path.of("bench.password")),
                        3,
                        stream,
                        Compression.LZ4,
                        1024,
                        Duration.ofMillis(7),
                        5_000_000_000L,
                        true,
                        4096,
                        Duration.ofMillis(50),
                        false));
    }

    @ParameterizedTest
    @EnumSource
    void theShippedFilesDifferFromTheDefaultsOnlyInDurability(Durability durability) throws IOException {
        String name = durability.name().toLowerCase(Locale.ROOT);
        assertThat(DriverSettings.read(Path.of("drivers", "braid-" + name + ".yaml")))
                .isEqualTo(DriverSettings.parse("servers: 127.0.0.1:7400\ndurability: " + name));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                            | servers is missing
            just text                     | Expected lines of the form
            {linger: 1}                   | There is no setting 'linger'. The settings are name,
            {replicas: 1, replicas: 2}    | duplicate key replicas
            {replicas: 6}                 | replicas must be a whole number from 1 to 5, not '6'
            {replicas: 2, minReplicas: 3} | minReplicas must be a whole number from 1 to 2
            {lingerMillis: 0.5}           | lingerMillis must be a whole number
            {chunkBytes: 64KiB}           | chunkBytes must be a whole number
            {durability: disk}            | durability must be one of replicated, fsync, not 'disk'
            {user: bench}                 | user and passwordFile go together
            {cleanUp: 1}                  | cleanUp must be one of true, false
            {clients: }                   | clients must have a single value
            {servers: [a, b]}             | servers must have a single value
            {servers: [                   | This is not valid YAML
            """)
    void namesTheFileAndTheMistake(String yaml, String message, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("driver.yaml"), yaml);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DriverSettings.read(file))
                .withMessageStartingWith(file + ": ")
                .withMessageContaining(message);
    }

    @Test
    void aMisspeltKeyIsNeverIgnored() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            String[] lines = EVERY_SETTING.lines().toArray(String[]::new);
            int line = random.nextInt(lines.length);
            lines[line] = new StringBuilder(lines[line])
                    .insert(random.nextInt(lines[line].indexOf(':') + 1), (char) ('a' + random.nextInt(26)))
                    .toString();
            assertThatIllegalArgumentException()
                    .as(lines[line])
                    .isThrownBy(() -> DriverSettings.parse(String.join("\n", lines)));
        }
    }
}
