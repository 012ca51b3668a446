package io.braid.client;

/** Receives a poll's records one by one. */
@FunctionalInterface
public interface RecordHandler {
    /** {@code record} and its buffers are valid only during this call. */
    void onRecord(RecordView record);
}
