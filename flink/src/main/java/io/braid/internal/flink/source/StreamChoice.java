package io.braid.internal.flink.source;

import java.io.Serializable;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The streams that a source reads: those named, or those whose whole name matches. */
public record StreamChoice(Set<String> names, @Nullable Pattern pattern) implements Serializable {
    boolean includes(String name) {
        return pattern != null ? pattern.matcher(name).matches() : names.contains(name);
    }
}
