package io.braid.client;

/** The records at a consumer's position are no longer kept. The lane rests until a seek. */
public final class BehindStartException extends BraidException {
    private static final long serialVersionUID = 1;

    private final String stream;
    private final int streamlet;
    private final int lane;
    private final long offset;
    private final long startOffset;

    public BehindStartException(StreamLane lane, long offset, long startOffset) {
        super(
                Reason.BEHIND_START,
                "Cannot read '" + lane.stream() + "' (streamlet " + lane.streamlet() + ", lane " + lane.lane()
                        + ") at offset " + offset + ": the records before offset " + startOffset
                        + " were trimmed or have passed their retention. Read from there or later.");
        this.stream = lane.stream();
        this.streamlet = lane.streamlet();
        this.lane = lane.lane();
        this.offset = offset;
        this.startOffset = startOffset;
    }

    public StreamLane lane() {
        return new StreamLane(stream, streamlet, lane);
    }

    /** Where the consumer was to read. */
    public long offset() {
        return offset;
    }

    /** Where the lane started when the broker answered. */
    public long startOffset() {
        return startOffset;
    }
}
