package io.braid.internal.client.producer;

/** What became of one attempt to buffer a record. */
enum Appended {
    TAKEN,
    /** The buffer is full. */
    NO_ROOM,
    /** A chunk was closed or the stream changed, so the record must be routed afresh. */
    AGAIN
}
