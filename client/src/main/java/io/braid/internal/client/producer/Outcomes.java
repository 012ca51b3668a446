package io.braid.internal.client.producer;

import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import io.braid.internal.client.cluster.ClientMeters;
import org.jspecify.annotations.Nullable;

/** Calls users' listeners, which cannot harm it, and counts failures for flush and close. Owned by the loop. */
final class Outcomes {
    private static final System.Logger LOG = System.getLogger(Outcomes.class.getName());

    private final ClientMeters meters;
    private long failedRecords;
    private long toldRecords;
    /** What {@link #failedRecords} was after the last failure of records that may have been stored. */
    private long lastDoubtfulRecord;

    private @Nullable SendException lastFailure;
    private boolean listenerThrew;

    Outcomes(ClientMeters meters) {
        this.meters = meters;
    }

    void stored(ChunkListener listener, String stream, int streamlet, int lane, long firstOffset, int records) {
        meters.storedRecords.add(records);
        try {
            listener.onStored(stream, streamlet, lane, firstOffset, records);
        } catch (Throwable thrown) {
            log(stream, thrown);
        }
    }

    void failed(ChunkListener listener, String stream, int streamlet, int records, SendException failure) {
        meters.failedRecords.add(records);
        failedRecords += records;
        lastFailure = failure;
        if (failure.mayHaveBeenStored()) {
            lastDoubtfulRecord = failedRecords;
        }
        try {
            listener.onFailed(stream, streamlet, records, failure);
        } catch (Throwable thrown) {
            log(stream, thrown);
        }
    }

    /** How many failed records {@link #tellSince} has told of. */
    long toldRecords() {
        return toldRecords;
    }

    /** Lets no flush tell of the failures so far, and returns their count. */
    long markTold() {
        toldRecords = failedRecords;
        return failedRecords;
    }

    /** The last failure, if more than {@code records} have failed. */
    @Nullable
    SendException failureSince(long records) {
        return failedRecords > records ? lastFailure : null;
    }

    /** Throws when more than {@code records} have failed. */
    void tellSince(long records) {
        toldRecords = failedRecords;
        long count = failedRecords - records;
        if (count > 0 && lastFailure != null) {
            boolean doubtful = lastDoubtfulRecord > records;
            throw new SendException(
                    lastFailure.reason(),
                    (count == 1 ? "1 record was" : count + " records were")
                            + (doubtful ? " not acknowledged, and may or may not be stored. " : " not stored. ")
                            + lastFailure.getMessage(),
                    doubtful);
        }
    }

    /** A listener that throws once is likely to throw for every chunk, so only the first time is a warning. */
    private void log(String stream, Throwable thrown) {
        LOG.log(
                listenerThrew ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
                "A listener for the stream '" + stream + "' threw.",
                thrown);
        listenerThrew = true;
    }
}
