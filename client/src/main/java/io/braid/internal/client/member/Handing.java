package io.braid.internal.client.member;

import io.braid.client.Position;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.internal.client.consumer.BraidConsumer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Hands records to a member's handler, and takes back the one on which that throws, so that no commit passes it. */
final class Handing implements RecordHandler {
    private static final RecordHandler NOBODY = record -> {};

    private final BraidConsumer consumer;
    private RecordHandler handler = NOBODY;
    private boolean handedAny;
    private @Nullable Position refused;

    Handing(BraidConsumer consumer) {
        this.consumer = consumer;
    }

    /** Does not wait. */
    int poll(int maxRecords, RecordHandler target) {
        handler = target;
        handedAny = false;
        refused = null;
        try {
            return consumer.poll(Duration.ZERO, maxRecords, this);
        } finally {
            handler = NOBODY;
            // The handler may have moved the lane itself, or closed the member.
            if (refused != null
                    && !consumer.isClosed()
                    && consumer.position(refused.streamLane()) == refused.offset() + 1) {
                consumer.seek(refused);
            }
        }
    }

    /** In the last poll, like {@link #handlerThrew}. */
    boolean handedAny() {
        return handedAny;
    }

    boolean handlerThrew() {
        return refused != null;
    }

    @Override
    public void onRecord(RecordView record) {
        handedAny = true;
        boolean handled = false;
        try {
            handler.onRecord(record);
            handled = true;
        } finally {
            if (!handled) {
                refused = new Position(record.stream(), record.streamlet(), record.lane(), record.offset());
            }
        }
    }
}
