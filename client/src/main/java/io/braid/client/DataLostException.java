package io.braid.client;

/** A range of a lane's offsets is gone, with any records that it had. The consumer has moved past it, and goes on. */
public final class DataLostException extends BraidException {
    private static final long serialVersionUID = 1;

    private final String stream;
    private final int streamlet;
    private final int lane;
    private final long firstLostOffset;
    private final long resumeOffset;

    public DataLostException(StreamLane lane, long firstLostOffset, long resumeOffset) {
        super(
                Reason.DATA_LOST,
                "The records of '" + lane.stream() + "' (streamlet " + lane.streamlet() + ", lane " + lane.lane()
                        + ") from offset " + firstLostOffset + " on, if there were any, are lost with all their"
                        + " replicas. Reading goes on at offset " + resumeOffset + ".");
        this.stream = lane.stream();
        this.streamlet = lane.streamlet();
        this.lane = lane.lane();
        this.firstLostOffset = firstLostOffset;
        this.resumeOffset = resumeOffset;
    }

    public StreamLane lane() {
        return new StreamLane(stream, streamlet, lane);
    }

    public long firstLostOffset() {
        return firstLostOffset;
    }

    /** Where reading goes on. Most offsets before it never named a record, so it does not tell how many are lost. */
    public long resumeOffset() {
        return resumeOffset;
    }
}
