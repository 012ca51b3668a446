package io.braid.internal.flink.table;

import io.braid.client.Position;
import io.braid.internal.client.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses lists such as {@code streamlet:0,offset:42;stream:clicks,streamlet:1,lane:2,offset:300}. As in Kafka's
 * connector, {@code partition} may stand for {@code streamlet}: the first lanes of a stream have those numbers.
 */
final class SpecificOffsets {
    private static final Pattern ENTRY = Pattern.compile("(?:stream:(?<stream>[^,]+),)?"
            + "(?:partition:(?<partition>\\d+)|streamlet:(?<streamlet>\\d+)(?:,lane:(?<lane>\\d+))?)"
            + ",offset:(?<offset>\\d+)");

    private SpecificOffsets() {}

    /** @param onlyStream the stream of the entries that name none, or null when each must name its own */
    static List<Position> parse(String text, @Nullable String onlyStream) {
        List<Position> positions = new ArrayList<>();
        for (String entry : text.split(";", -1)) {
            Matcher parts = ENTRY.matcher(entry.strip().replaceAll("\\s*([,:])\\s*", "$1"));
            if (!parts.matches()) {
                throw new IllegalArgumentException(
                        "'" + entry + "' is not of the form [stream:NAME,]streamlet:N[,lane:N],offset:N.");
            }
            String stream = parts.group("stream") == null ? onlyStream : Arguments.streamName(parts.group("stream"));
            if (stream == null) {
                throw new IllegalArgumentException(
                        "The table has several streams, so '" + entry + "' must begin with stream:NAME.");
            }
            try {
                positions.add(new Position(
                        stream,
                        Integer.parseInt(
                                Objects.requireNonNullElse(parts.group("partition"), parts.group("streamlet"))),
                        Integer.parseInt(Objects.requireNonNullElse(parts.group("lane"), "0")),
                        Long.parseLong(parts.group("offset"))));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("A number in '" + entry + "' is too large.", e);
            }
        }
        return positions;
    }
}
