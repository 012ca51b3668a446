package io.braid.client;

/** How a producer compresses each chunk. Consumers need no setting. */
public enum Compression {
    NONE,
    LZ4,
    ZSTD
}
