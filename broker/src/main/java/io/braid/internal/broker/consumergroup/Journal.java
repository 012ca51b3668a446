package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes a log's consumer groups. A change counts at once, and nobody outside hears of it before it is durable. */
final class Journal {
    private final Tenure tenure;
    private final VirtualLog log;
    private final GroupStore store;
    private final EntryChecksum checksum = new EntryChecksum();

    Journal(Tenure tenure, VirtualLog log, GroupStore store) {
        this.tenure = tenure;
        this.log = log;
        this.store = store;
    }

    Tenure tenure() {
        return tenure;
    }

    GroupStore store() {
        return store;
    }

    /** Why the log takes no request that adds so many rows, or null when it does. */
    @Nullable
    Failure refusal(long newRows) {
        Budget budget = tenure.core().consumerGroupRows();
        if (newRows > 0 && !budget.hasRoom(newRows)) {
            return ErrorCode.LIMIT_EXCEEDED.because("The broker's core keeps " + budget.limit()
                    + " offsets, members and assigned lanes of consumer groups, and has no room for more."
                    + " Delete the consumer groups that are not needed.");
        }
        if (log.stall() == null && !log.hasRoom()) {
            return ErrorCode.UNAVAILABLE.because("The consumer group's log has too many changes waiting.");
        }
        return log.stall();
    }

    void write(GroupChange change) {
        log.appendEntry(change.toEntry(tenure.core().loop().allocator(), checksum));
        store.apply(change);
    }

    /** A reply that goes out only when all changes so far are durable, and no other broker has taken the log over. */
    <R> Reply<R> confirming(Reply<R> reply) {
        Consumer<Runnable> confirm = send -> {
            if (tenure.isOver()) {
                reply.fail(Tenure.notOwner(tenure.logId()));
            } else {
                log.proveOwnership(Reply.of(done -> send.run(), reply::fail));
            }
        };
        return Reply.of(
                response -> confirm.accept(() -> reply.ok(response)),
                failure -> confirm.accept(() -> reply.fail(failure)));
    }
}
