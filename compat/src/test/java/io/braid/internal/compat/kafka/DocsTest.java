package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

class DocsTest extends OnBraid {
    @Test
    void theManualListsExactlyTheRequestsThatAreOffered() throws Exception {
        ApiVersionsResponseData offered = anyLine().ask(new ApiVersionsRequestData(), 0);

        List<String> listed = Pattern.compile("(?m)^\\|[\\w ]+\\| (\\w+ \\| \\d+( to \\d+)?) \\|$")
                .matcher(Files.readString(Path.of("../docs/kafka.md")))
                .results()
                .map(row -> row.group(1))
                .toList();

        assertThat(offered.apiKeys())
                .map(api -> {
                    ApiKeys key = ApiKeys.forId(api.apiKey());
                    return key.name + " | " + key.oldestVersion()
                            + (api.maxVersion() > key.oldestVersion() ? " to " + api.maxVersion() : "");
                })
                .containsExactlyInAnyOrderElementsOf(listed);
    }
}
