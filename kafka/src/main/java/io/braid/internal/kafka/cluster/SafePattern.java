package io.braid.internal.kafka.cluster;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles a client's regular expression, in RE2's syntax as Kafka has it, so that no core spends long on one. */
public final class SafePattern {
    private static final int MAX_LENGTH = 2000;
    private static final int MAX_PROGRAM_SIZE = 4000;
    private static final long MAX_EXPANSION = 1_000_000;
    private static final Pattern COUNT = Pattern.compile("(\\d{1,4}),?\\}");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z-]*i");

    private SafePattern() {}

    /** Tests whole names. Null when the expression is wrong, too large, or ignores case beyond ASCII. */
    public static @Nullable Predicate<String> compile(String text) {
        if (text.length() > MAX_LENGTH || expansion(text) > MAX_EXPANSION || foldsBeyondAscii(text)) {
            return null;
        }
        try {
            Pattern pattern = Pattern.compile(text);
            return pattern.programSize() > MAX_PROGRAM_SIZE ? null : pattern::matches;
        } catch (PatternSyntaxException e) {
            return null;
        }
    }

    /** The library never finishes listing the cases of some letters that are newer than its tables, such as U+1C80. */
    private static boolean foldsBeyondAscii(String text) {
        return IGNORES_CASE.matcher(text).find()
                && (text.contains("\\x{") || text.chars().anyMatch(c -> c > 0x7F));
    }

    /** The library writes counted repeats out, without a limit. Only those that follow a group can be nested. */
    private static long expansion(String text) {
        long size = text.length();
        long widest = 1;
        for (Matcher count = COUNT.matcher(text); count.find() && size <= MAX_EXPANSION; ) {
            int times = Math.max(1, Integer.parseInt(count.group(1)));
            int brace = text.lastIndexOf('{', count.start());
            if (brace > 0 && text.charAt(brace - 1) == ')') {
                size *= times;
            } else {
                widest = Math.max(widest, times);
            }
        }
        return size * widest;
    }
}
