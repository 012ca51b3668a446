package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Changes a stream, and is safe to repeat. Brokers learn of it a moment later. Each number is the new value, or
 * {@link #KEEP}. Fails with {@link ErrorCode#UNKNOWN_STREAM} unless the stream of that name has {@code streamId}.
 *
 * @param streamlets can only rise, and only in a stream that is not sealed and has one lane in each
 * @param seal whether to end the stream
 * @param topic one or none
 */
public record AlterStream(
        String name,
        long streamId,
        int streamlets,
        long retentionMillis,
        long retentionBytes,
        boolean seal,
        List<TopicChange> topic)
        implements Request<StreamEntry> {
    public static final int KEEP = -1;

    public AlterStream(
            String name, long streamId, int streamlets, long retentionMillis, long retentionBytes, boolean seal) {
        this(name, streamId, streamlets, retentionMillis, retentionBytes, seal, List.of());
    }

    /** It follows from the spec {@code seen}, and fails with {@link ErrorCode#STREAM_CHANGED} if that is outdated. */
    public record TopicChange(StreamSpec seen, TopicTraits traits, int maxRecordBytes) {}
}
