package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these is refused before the command connects. */
class SecurityUsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            stream list --user a                        |                                | Also give --password-file
            produce s --password-file f                 |                                | Also give --user
            consume s                                   | PASSWORD=hunter222             | BRAID_PASSWORD is not enough
            perf --mechanism SCRAM-SHA-512              | USER=                          | Also give --user
            stream list --user a                        | PASSWORD=hunter222 PASSWORD_FILE=f | Unset one
            stream list --user a                        | PASSWORD=hunter2               | 8 to 256
            stream list --user a:hunter222              | PASSWORD=hunter222             | --user is wrong
            stream list --user a --mechanism PLAIN      | PASSWORD=hunter222             | must be SCRAM-SHA-256
            stream list --user=                         |                                | --user is empty
            object get o - --cert-file c                |                                | Also give --key-file
            object put o -                              | KEY_FILE=k                     | Also give --cert-file
            stream list                                 | TLS=maybe                      | must be true or false
            stream list --ca-file c                     | TLS=false                      | BRAID_TLS turns off
            stream list --password hunter222            |                                | not repeated
            produce s --password=hunter222              |                                | not repeated
            user create a hunter222                     |                                | not repeated
            user alter a --new-password hunter222       |                                | not repeated
            user create a                               |                                | Give --new-password-file
            user alter a                                |                                | Give --new-password-file
            user alter a --write-quota 1KiB             |                                | For no limit, write none
            user delete admin                           |                                | built in
            acl grant a read                            |                                | Say on what
            acl grant a read,eat --stream s             |                                | 'eat' is not a permission
            acl grant a create --stream s --group g     |                                | Only streams
            acl revoke a write --cluster                |                                | only the permissions read
            acl grant a read --stream *                 |                                | not a valid stream name
            """)
    void wrongUsageSaysWhyAndNeverShowsAPassword(String line, String variables, String phrase) {
        Map<String, String> environment = Stream.ofNullable(variables)
                .flatMap(pairs -> Stream.of(pairs.split(" ")))
                .map(pair -> pair.split("=", -1))
                .collect(Collectors.toMap(pair -> "BRAID_" + pair[0], pair -> pair[1]));

        Run run = new Run(environment, InputStream.nullInputStream(), line).fails(2, phrase);

        assertThat(run.stderrOfExit(2) + run.text()).doesNotContain("hunter2");
    }
}
