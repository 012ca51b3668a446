package io.braid.internal.flink.table;

import io.braid.internal.client.Arguments;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The streams that a table's rows may go to. */
final class Destinations implements Serializable {
    private static final long serialVersionUID = 1;

    private final Set<String> names = new HashSet<>();
    private @Nullable Pattern pattern;
    private final @Nullable String onlyStream;

    Destinations(TableOptions options) {
        options.apply(TableOptions.STREAM, list -> list.forEach(name -> names.add(Arguments.streamName(name))));
        options.apply(TableOptions.STREAM_PATTERN, regex -> pattern = Pattern.compile(regex));
        onlyStream = options.onlyStream();
    }

    /** @param named what the row's metadata column says */
    String choose(@Nullable String named) {
        if (named == null) {
            if (onlyStream == null) {
                throw new IllegalArgumentException(
                        "A row's metadata 'stream' is NULL, and the table has several streams.");
            }
            return onlyStream;
        }
        if (pattern == null ? !names.contains(named) : !pattern.matcher(named).matches()) {
            throw new IllegalArgumentException(
                    "A row is for the stream '" + named + "', which is not among those of the table's '"
                            + (pattern == null ? TableOptions.STREAM : TableOptions.STREAM_PATTERN).key() + "'.");
        }
        return named;
    }
}
