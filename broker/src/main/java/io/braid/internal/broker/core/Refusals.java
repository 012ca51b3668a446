package io.braid.internal.broker.core;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Collects the failures of a request's items, in order, joining neighbours that failed alike. */
public final class Refusals {
    public static final Failure TOO_MANY_LANES =
            ErrorCode.LIMIT_EXCEEDED.because("A request may name " + Limits.MAX_LANES_PER_REQUEST + " lanes.");

    public static final Failure TOO_MANY_CHUNKS =
            ErrorCode.LIMIT_EXCEEDED.because("A request may have " + Limits.MAX_CHUNKS_PER_REQUEST + " chunks.");

    private final List<Refusal> refusals = new ArrayList<>();

    public void add(int index, int count, Failure failure) {
        int last = refusals.size() - 1;
        Refusal previous = last < 0 ? null : refusals.get(last);
        if (previous != null
                && previous.index() + previous.count() == index
                && previous.failure().equals(failure)) {
            refusals.set(last, new Refusal(previous.index(), previous.count() + count, failure));
        } else {
            refusals.add(new Refusal(index, count, failure));
        }
    }

    public List<Refusal> toList() {
        return refusals;
    }
}
