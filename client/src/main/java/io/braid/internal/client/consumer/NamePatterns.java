package io.braid.internal.client.consumer;

import io.braid.internal.protocol.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The patterns that a consumer subscribes by. */
public record NamePatterns(List<Pattern> patterns) {
    public boolean isEmpty() {
        return patterns.isEmpty();
    }

    public boolean match(String name) {
        for (Pattern pattern : patterns) {
            if (pattern.matcher(name).matches()) {
                return true;
            }
        }
        return false;
    }

    /** What every matching name starts with, as far as that is plain to see. */
    public String prefix() {
        return prefixWith(List.of());
    }

    /** What those and {@code names} start with. */
    public String prefixWith(Collection<String> names) {
        return Stream.concat(patterns.stream().map(NamePatterns::prefixOf), names.stream())
                .reduce(NamePatterns::common)
                .orElse("");
    }

    private static String prefixOf(Pattern pattern) {
        String regex = pattern.pattern();
        if (pattern.flags() != 0 || regex.contains("|")) {
            return "";
        }
        StringBuilder prefix = new StringBuilder();
        int at = regex.startsWith("^") ? 1 : 0;
        boolean quoted = false;
        while (at < regex.length()) {
            char next = regex.charAt(at);
            if (regex.startsWith(quoted ? "\\E" : "\\Q", at)) {
                quoted = !quoted;
                at += 2;
            } else if (!quoted && (regex.startsWith("\\.", at) || regex.startsWith("\\-", at))) {
                prefix.append(regex.charAt(at + 1));
                at += 2;
            } else if ((next < 128 && Character.isLetterOrDigit(next))
                    || next == '_'
                    || next == '-'
                    || (quoted && next == '.')) {
                prefix.append(next);
                at++;
            } else {
                boolean lastIsOptional = "?*{".indexOf(next) >= 0 && !prefix.isEmpty();
                prefix.setLength(prefix.length() - (lastIsOptional ? 1 : 0));
                break;
            }
        }
        return prefix.substring(0, Math.min(prefix.length(), Limits.MAX_NAME_LENGTH));
    }

    private static String common(String one, String other) {
        int length = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return length < 0 ? one : one.substring(0, length);
    }
}
