package io.braid.internal.kafka.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafePatternTest {
    @Test
    void caseIsIgnoredOnlyWithinAscii() {
        assertThat(SafePattern.compile("(?i)e[u-w]\\W")).accepts("EU-").rejects("\u1c80U-", "e\u1c80-");
        assertThat(SafePattern.compile("[Ee]\u1c80")).accepts("e\u1c80").rejects("\u1c80\u1c80");
        assertThat(List.of("(?i)\\x{1c80}", "(?si:\u1c80)", "(?i)[\\x{100}-\\x{2000}]"))
                .allMatch(text -> SafePattern.compile(text) == null);
    }

    @Test
    void aPatternMatchesWholeNames() {
        assertThat(SafePattern.compile("(eu|us)-[0-9a-f]{8}-\\d{1,4}"))
                .accepts("eu-0123abcd-17")
                .rejects("x-eu-0123abcd-17");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(", "(a)\\1", "(((a{1000}){1000}){1000}){1000}", "((a{0,999}){999,}){5,999}", "(ab{1000}){9}"})
    void oneThatIsWrongOrWouldBeHugeIsRefused(String text) {
        assertThat(SafePattern.compile(text)).isNull();
    }
}
