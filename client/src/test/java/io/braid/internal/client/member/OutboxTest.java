package io.braid.internal.client.member;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.MemberHeartbeat;
import org.junit.jupiter.api.Test;

class OutboxTest {
    @Test
    void afterEachClaimBacklogsWaitUntilTheStreamsHaveBeenOffered() {
        Outbox outbox = new Outbox(() -> {});
        for (int claim = 0; claim < 2; claim++) {
            outbox.clear();
            outbox.report(7, new long[] {0}, 100);
            assertThat(outbox.isEmpty()).isTrue();
            outbox.released(8);
            assertThat(outbox.take().backlogs()).isEmpty();

            outbox.endListing();
            MemberHeartbeat.Changes changes = outbox.take();
            assertThat(changes.offeredAll()).isTrue();
            assertThat(changes.backlogs())
                    .extracting(MemberHeartbeat.Backlog::laneId)
                    .containsExactly(7L);

            outbox.report(7, new long[] {100}, 200);
            assertThat(outbox.isEmpty()).isFalse();
        }
    }
}
