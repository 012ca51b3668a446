package io.braid.internal.broker.lane;

import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.TransactionId;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A transaction of which a log has something. It is made anew if more of it comes after its decision. */
public final class OpenTransaction {
    /** By lane id. */
    final Long2ObjectHashMap<LaneTransactions.Part> parts = new Long2ObjectHashMap<>();

    @Nullable
    Decision decision;

    private final TransactionId id;
    private boolean enlisted;

    OpenTransaction(TransactionId id) {
        this.id = id;
    }

    public TransactionId id() {
        return id;
    }

    /** Null while it is open. */
    public @Nullable Decision decision() {
        return decision;
    }

    /** Whether the coordinator has said in this tenure that it keeps the decision for the log. */
    public boolean isEnlisted() {
        return enlisted;
    }

    public void markEnlisted() {
        enlisted = true;
    }
}
