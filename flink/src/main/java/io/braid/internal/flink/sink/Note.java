package io.braid.internal.flink.sink;

import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/**
 * What a prepared transaction says about itself, to people and to a later attempt. Its text is stored in the cluster.
 *
 * @param checkpointId one more than the last checkpoint that the writer took or was restored from. Flink does not say
 *     which comes next, but no earlier one holds the transaction, and any later one of the same attempt does.
 */
record Note(JobID job, UUID attempt, long checkpointId) {
    private static final Pattern FORM = Pattern.compile(
            "Flink job ([0-9a-f]{32}), attempt ([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}), checkpoint (\\d{1,18})");

    /** Returns null for a note that no sink wrote. */
    static @Nullable Note parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? new Note(
                        JobID.fromHexString(parts.group(1)),
                        UUID.fromString(parts.group(2)),
                        Long.parseLong(parts.group(3)))
                : null;
    }

    String text() {
        return "Flink job " + job.toHexString() + ", attempt " + attempt + ", checkpoint " + checkpointId;
    }
}
