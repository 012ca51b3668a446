package io.braid.internal.coordinator;

import java.util.Collection;
import java.util.stream.Collectors;

/** Parts of sentences for operators. */
final class Words {
    private static final int MAX_NAMED = 8;

    private Words() {}

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as "log 3" or "logs 3, 4". */
    static String logs(Collection<Integer> logIds) {
        return ids("log", logIds);
    }

    static String ids(String noun, Collection<?> ids) {
        return noun
                + (ids.size() == 1 ? " " : "s ")
                + ids.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "))
                + (ids.size() > MAX_NAMED ? " and " + (ids.size() - MAX_NAMED) + " more" : "");
    }
}
