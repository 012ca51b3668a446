package io.braid.internal.protocol.message;

/** Has the leader even out the brokers' lanes and traffic now, small differences too. It is answered at the end. */
public record Rebalance() implements Request<Rebalance.Result> {
    public record Result(int movedLogs, int movedLanes) {}

    @Override
    public int waitMillis() {
        return 300_000;
    }
}
