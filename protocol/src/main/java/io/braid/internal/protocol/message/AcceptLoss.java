package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Gives up what no node that is up can supply, so that its logs can go on. Each such log is recovered anew, and its
 * lanes jump past every offset that may have been given out.
 *
 * @param confirmed false only asks what would be given up
 */
public record AcceptLoss(boolean confirmed) implements Request<AcceptLoss.Result> {
    /** A sentence for each log. */
    public record Result(List<String> losses) {}
}
