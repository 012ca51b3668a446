package io.braid.client;

/** A stream has been deleted while a consumer read it. A later stream of the same name is another one. */
public final class StreamDeletedException extends BraidException {
    private static final long serialVersionUID = 1;

    private final String stream;
    private final long streamId;

    public StreamDeletedException(String stream, long streamId) {
        super(Reason.UNKNOWN_STREAM, "The stream '" + stream + "' has been deleted.");
        this.stream = stream;
        this.streamId = streamId;
    }

    public String stream() {
        return stream;
    }

    /** The {@link StreamInfo#id} that it had. */
    public long streamId() {
        return streamId;
    }
}
