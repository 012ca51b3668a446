package io.braid.internal.client.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NamePatternsTest {
    private static final List<String> PARTS =
            List.of("a", "b", "\\.", ".", "-", "?", "*", "+", "{0}", "|", "(", ")", "[ab]", "^", "\\Q", "\\E", "(?i)");

    @Test
    void aLiteralBeginningNarrowsTheListing() {
        assertThat(patterns("^tenant\\.7-.*").prefix()).isEqualTo("tenant.7-");
        assertThat(patterns(Pattern.quote("a.b") + ".+").prefix()).isEqualTo("a.b");
    }

    @Test
    void everyMatchingNameHasThePrefix() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            String regex = draw(random, PARTS, 6);
            NamePatterns patterns;
            try {
                patterns = patterns(regex);
            } catch (PatternSyntaxException e) {
                continue;
            }
            String prefix = patterns.prefix();
            for (int i = 0; i < 20; i++) {
                String name = draw(random, List.of("a", "b", "A", ".", "-"), 3);
                if (patterns.match(name)) {
                    assertThat(name).as(regex).startsWith(prefix);
                }
            }
        }
    }

    private static NamePatterns patterns(String regex) {
        return new NamePatterns(List.of(Pattern.compile(regex)));
    }

    private static String draw(Random random, List<String> parts, int most) {
        return random.ints(1 + random.nextInt(most), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
    }
}
