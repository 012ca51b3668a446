package io.braid.internal.protocol.message;

/**
 * Has a log's broker choose some of its lanes and {@link ReleaseLanes release} them to another log, a batch at a time.
 * It is answered at the end. One that comes while another runs fails with {@link ErrorCode#UNAVAILABLE}.
 *
 * @param permille how much to give away
 * @param byTraffic whether that is a share of the bytes written lately, or of the lanes that take writes
 */
public record ShedLanes(int logId, int epoch, int targetLogId, int permille, boolean byTraffic)
        implements Request<ShedLanes.Result> {
    public record Result(int lanes) {}

    @Override
    public int waitMillis() {
        return 120_000;
    }
}
