package io.braid.internal.client.member;

import io.braid.client.ConsumerGroupMember;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link MemberBuilder} was told.
 *
 * @param autoCommit null for manual commits
 */
record MemberSettings(
        StoredOffsets offsets,
        Interest interest,
        String memberName,
        boolean shared,
        @Nullable Duration autoCommit,
        Duration session,
        Duration maxPollInterval,
        ConsumerGroupMember.Listener listener) {
    Cluster cluster() {
        return offsets.cluster();
    }

    Loop loop() {
        return cluster().io().loop();
    }

    String consumerGroup() {
        return offsets.consumerGroup();
    }

    Duration timeout() {
        return offsets.timeout();
    }

    /** How often a poll is roused, so that it commits, and shows that it is alive. */
    long tickNanos() {
        long nanos = maxPollInterval.toNanos() / 4;
        return autoCommit == null ? nanos : Math.min(nanos, autoCommit.toNanos());
    }
}
