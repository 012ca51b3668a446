package io.braid.internal.cli.format;

import java.util.Locale;

/** Numbers in sentences. */
public final class Words {
    private Words() {}

    /** "1 record", "1,024 records". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
