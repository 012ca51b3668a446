package io.braid.internal.node.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
    private static final String THREE = "0@a:7400, 1@b:7400:9000,2@[::1]:7402";

    @Test
    void aNodeWithNoSettingsIsAClusterOfItsOwn() {
        NodeSettings settings = NodeSettings.from(Map.of());

        assertThat(settings.roles()).containsExactlyInAnyOrder(Role.values());
        assertThat(settings.advertise()).isEqualTo(settings.listen()).hasToString("127.0.0.1:7400");
        assertThat(settings.coordinators())
                .containsExactly(new Voter(0, settings.listen(), new Address("127.0.0.1", 7500)));
        assertThat(settings.virtualLogs()).isEqualTo(settings.cores());
        assertThat(settings.rack()).isEmpty();
    }

    @Test
    void eachValueReachesItsAccessor() {
        NodeSettings settings = new SettingsLoader()
                .flags(List.of(
                        "node.rack=east",
                        "node.cores=3",
                        "data.dir=a b/c=d",
                        "segment.memory=1.5gib",
                        "segment.size=8KiB",
                        "group.size=2k",
                        "request.memory=3MB",
                        "read-ahead.memory=4 MiB",
                        "virtual-logs=5",
                        "virtual-segment.size=1GiB",
                        "checkpoint.interval=6MiB",
                        "sync.window=7MS"))
                .load();

        assertThat(List.of(
                        settings.rack(),
                        settings.cores(),
                        settings.dataDirectory(),
                        settings.segmentMemoryBytes(),
                        settings.segmentBytes(),
                        settings.groupBytes(),
                        settings.requestMemoryBytes(),
                        settings.readAheadMemoryBytes(),
                        settings.virtualLogs(),
                        settings.virtualSegmentBytes(),
                        settings.checkpointIntervalBytes(),
                        settings.syncWindow()))
                .isEqualTo(List.of(
                        "east",
                        3,
                        Path.of("a b/c=d"),
                        3L << 29,
                        8192,
                        2048L,
                        3_000_000L,
                        4L << 20,
                        5,
                        1 << 30,
                        6L << 20,
                        Duration.ofMillis(7)));
    }

    @Test
    void onlyTheListedNodesCoordinate() {
        NodeSettings settings = NodeSettings.from(Map.of("node.id", "3", "coordinators", THREE));

        assertThat(settings.roles()).containsExactly(Role.BROKER, Role.BACKUP);
        assertThat(settings.coordinators())
                .extracting(voter -> voter.raftAddress().toString())
                .containsExactly("a:7500", "b:9000", "[::1]:7502");
    }

    @Test
    void flagsWinOverVariablesAndVariablesOverTheFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("node.properties"), "node.id=1\nnode.cores=1\nvirtual-logs=1\n");

        NodeSettings settings = new SettingsLoader()
                .file(file)
                .environment(Map.of(
                        "BRAID_NODE_CORES",
                        "2",
                        "BRAID_VIRTUAL_LOGS",
                        "2",
                        "BRAID_SERVERS",
                        "x",
                        "BRAID_JAVA_OPTS",
                        "x",
                        "HOME",
                        "x"))
                .flags(List.of("virtual-logs=3"))
                .load();

        assertThat(List.of(settings.nodeId(), settings.cores(), settings.virtualLogs()))
                .containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            node.cores=0                       | node.cores (from --set) is wrong. '0' is out of range. Use a value
            node.id=one                        | 'one' is not a whole number
            segment.size=2MiB                  | from 4KiB to 1MiB
            balance.auto=yes                   | 'yes' is not a flag. Write true or false.
            disk.limit=0                       | from 1MiB to 1024TiB
            sync.window=5                      | with a unit
            sync.window=11s                    | from 1ms to 10000ms
            node.cores=4 segment.memory=3MiB   | Raise it to 4 MiB
            listen=0.0.0.0:7400                | Also set advertise
            listen=[::]:7400 advertise=[::]:1  | Nobody can connect
            listen=127.0.0.1:0                 | from 1 to 65535
            listen=127.0.0.1:65500             | would be 65600
            coordinators=0@a:1,1@b:1           | Name 1, 3 or 5
            coordinators=0@a:1,0@b:1,2@c:1     | the id 0 twice
            coordinators=0@a:1,1@a:101,2@c:1   | the address a:101 twice
            coordinators=a:7400                | ID@HOST:PORT
            node.roles=broker                  | Add coordinator to the list
            node.roles=coordinator coordinators=1@a:1 | Remove coordinator from the list
            node.roles=brokers                 | 'brokers' is not a role
            data.dir=                          | Name a folder
            segment.memroy=1GiB                | Did you mean 'segment.memory'?
            cores=2                            | Did you mean 'node.cores'?
            node.cores                         | --set takes KEY=VALUE
            """)
    void aMistakeIsRefusedWithItsFix(String flags, String sentence) {
        assertThatExceptionOfType(SettingsException.class)
                .isThrownBy(() ->
                        new SettingsLoader().flags(List.of(flags.split(" "))).load())
                .withMessageContaining(sentence);
    }

    @Test
    void aMistakeInTheEnvironmentNamesTheVariable() {
        assertThatThrownBy(() -> new SettingsLoader().environment(Map.of("BRAID_DATADIR", "x")))
                .hasMessageContaining("Did you mean 'BRAID_DATA_DIR'?");
        assertThatThrownBy(() -> new SettingsLoader()
                        .environment(Map.of("BRAID_READ_AHEAD_MEMORY", "1"))
                        .load())
                .hasMessageContaining("read-ahead.memory (from the variable BRAID_READ_AHEAD_MEMORY)");
    }

    @Test
    void anyValueIsTakenOrRefusedByName() {
        Random random = new Random(1);
        String[] pieces = {
            "0",
            "1",
            "7400",
            "99999999999",
            "@",
            ":",
            ",",
            ".",
            "-",
            "[",
            "]",
            "a",
            "MiB",
            "s",
            " ",
            "broker",
            "\0",
            "é"
        };
        for (int round = 0; round < 20_000; round++) {
            Setting<?> setting = Settings.ALL.get(random.nextInt(Settings.ALL.size()));
            String value = random.ints(random.nextInt(6), 0, pieces.length)
                    .mapToObj(index -> pieces[index])
                    .collect(Collectors.joining());
            try {
                assertThat(NodeSettings.from(Map.of(setting.key(), value)).roles())
                        .isNotEmpty();
            } catch (SettingsException e) {
                assertThat(e.getMessage()).contains(setting.key()).endsWith(".");
            }
        }
    }

    @Test
    void theReferencePageHasEachSettingAsDeclared() throws IOException {
        List<String> declared = Settings.ALL.stream()
                .map(setting -> "| `%s` | %s | %s | %s | %s |"
                        .formatted(
                                setting.key(),
                                setting.type(),
                                setting.defaultValue(),
                                setting.range(),
                                setting.meaning()))
                .toList();

        Files.write(Path.of("target/settings.md"), declared);
        assertThat(Files.readAllLines(Path.of("../docs/settings.md")))
                .as("the reference; the code's rows are in node/target/settings.md")
                .filteredOn(line -> line.startsWith("| `"))
                .containsExactlyElementsOf(declared);
    }
}
