package io.braid.internal.coordinator;

import java.util.Collection;
import java.util.stream.Collectors;

/** Parts of sentences for operators. */
final class Words {
    private static final int MAX_LOGS_NAMED = 8;

    private Words() {}

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as "log 3" or "logs 3, 4". */
    static String logs(Collection<Integer> logIds) {
        return (logIds.size() == 1 ? "log " : "logs ")
                + logIds.stream().limit(MAX_LOGS_NAMED).map(String::valueOf).collect(Collectors.joining(", "))
                + (logIds.size() > MAX_LOGS_NAMED ? " and " + (logIds.size() - MAX_LOGS_NAMED) + " more" : "");
    }
}
