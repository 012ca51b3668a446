package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                           | A command is missing
            --servers a:1 stream list                    | Options such as --servers go after the command
            stream lsit                                  | Choose one of: create, list
            prodcue s                                    | Did you mean: braid produce
            stream                                       | See 'braid stream --help'
            stream create                                | NAME
            produce                                      | STREAM
            stream create a/b                            | Error: 'a/b' is not a valid stream name
            stream create s --replicas 6                 | replicas
            stream create s --max-record-size big        | 'big' is not a size
            stream create s --durability paper           | --durability
            stream list --servers localhost              | Write HOST:PORT
            produce s --format csv                       | --format
            produce s --format jsonl --key-separator :   | is for --format lines
            consume s --from yesterday                   | -N for the last N records
            consume s --from 2031-13-01                  | not a place to start
            consume s --max -1                           | --max must be 0 or more
            consume                                      | either a STREAM or --pattern
            consume --pattern *a                         | not a regular expression
            consume --pattern a.* --from 5               | need a STREAM
            consume s --range 5..2                       | not a range
            consume s --range 5                          | not a range
            consume s --range 1..2 --from latest         | not both
            stream create s --retention 0                | For no limit, write none
            stream alter s --retention-size big          | 'big' is not a size
            stream alter s                               | Give --streamlets
            stream trim s                                | --before
            stream list --limit -1                       | --limit must be 0 or more
            cluster drain                                | NODE
            object put name                              | FILE
            node --set segment.memroy=1GiB               | Did you mean 'segment.memory'?
            node --config absent.properties              | does not exist
            """)
    void wrongUsageExitsWithTwoAndSaysWhy(String line, String phrase) {
        assertThat(braid(line).fails(2, phrase).text()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --nodes 0                 | --nodes must be 1 or more
            --nodes 30 --backups 3    | at most 20
            --port 70000              | --port must be from 0
            --set node.id=4           | chooses node.id
            --set segment.size=1      | segment.size (from --set)
            """)
    void localChecksEverythingBeforeItMakesAFolder(String options, String phrase) {
        braid("local " + options + " --dir", folder.resolve("cluster")).fails(2, phrase);

        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "demo",
                "local",
                "node",
                "stream",
                "stream create",
                "stream list",
                "stream describe",
                "stream delete",
                "stream alter",
                "stream trim",
                "stream seal",
                "stream groups",
                "object put",
                "object get",
                "cluster drain",
                "cluster remove",
                "cluster rebalance",
                "produce",
                "consume",
                "cluster status",
                "user create",
                "acl grant",
                "secure",
                "inspect",
                "perf"
            })
    void everyCommandHasHelp(String command) {
        assertThat(braid(command + " --help").succeeds().text()).contains("Usage: braid " + command);
    }

    @Test
    void theVersionIsPrinted() {
        assertThat(braid("--version").succeeds().text()).startsWith("braid ");
    }

    @Test
    void aFileThatCannotBeReadIsNamed() {
        braid("produce s", folder.resolve("absent")).fails(1, "absent", "no such file", "0 records were acknowledged");
        braid("demo", folder).fails(1, "is a folder");
    }
}
