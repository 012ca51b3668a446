package io.braid.internal.protocol.message;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new member. A repeat makes another, which gets no lanes and times out. Fails with
 * {@link ErrorCode#CONSUMER_GROUP_IN_USE} when the present members are of the other mode.
 *
 * @param shared whether members take ranges of lanes as units of work, instead of whole lanes
 */
public record JoinConsumerGroup(int logId, String consumerGroup, String memberName, boolean shared, int sessionMillis)
        implements ConsumerGroupRequest<JoinConsumerGroup.Result> {
    public static final Duration SHORTEST_SESSION = Duration.ofMillis(500);
    public static final Duration LONGEST_SESSION = Duration.ofMinutes(30);

    /** {@code epoch} is the log's. */
    public record Result(long memberId, int epoch) {}

    /** Why {@code name} cannot name a member, or null when it can. */
    public static @Nullable String memberNameFault(String name) {
        return ClaimTransactionalId.textFault("A member's name", name, MAX_NAME_LENGTH);
    }
}
