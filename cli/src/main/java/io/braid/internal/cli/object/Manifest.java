package io.braid.internal.cli.object;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An object's last record, which describes the parts before it. docs/cli.md has the layout, which is permanent. */
record Manifest(long length, String sha256) {
    static final String KEY = "braid-object";
    static final String PART_KEY = "braid-object-part";

    private static final Pattern TEXT =
            Pattern.compile("\\{\"version\":1,\"length\":(\\d{1,18}),\"sha256\":\"([0-9a-f]{64})\"}");

    /** Returns null when the value is not a manifest that this release knows. */
    static @Nullable Manifest parse(@Nullable ByteBuffer value) {
        Matcher fields = TEXT.matcher(value == null ? "" : StandardCharsets.UTF_8.decode(value));
        return fields.matches() ? new Manifest(Long.parseLong(fields.group(1)), fields.group(2)) : null;
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    ByteBuffer value() {
        return bytes("{\"version\":1,\"length\":" + length + ",\"sha256\":\"" + sha256 + "\"}");
    }
}
