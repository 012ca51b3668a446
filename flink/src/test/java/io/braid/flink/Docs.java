package io.braid.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The connector's page of the manual. */
public final class Docs {
    private Docs() {}

    public static String text() {
        return contentOf(new File("../docs/flink.md"));
    }

    /** Its first block of code in that language. */
    public static String example(String language) {
        Matcher block =
                Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL).matcher(text());
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
