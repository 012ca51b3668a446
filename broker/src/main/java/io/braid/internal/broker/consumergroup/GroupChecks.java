package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What is wrong with a request whatever state it meets. */
final class GroupChecks {
    private static final int MAX_ROWS = ConsumerGroupRequest.MAX_ROWS;

    /** A commit becomes one entry, and a log could never get past one that is too large for its backups. */
    private static final int MAX_METADATA_LENGTH = GroupChange.MAX_RANGES * OffsetRange.MAX_METADATA_LENGTH;

    private GroupChecks() {}

    static @Nullable String fault(ConsumerGroupRequest<?> request) {
        if (request instanceof JoinConsumerGroup join) {
            return fault(join);
        }
        if (request instanceof MemberHeartbeat beat) {
            return isSound(beat) ? null : "The heartbeat has too many rows, or one that names no lane.";
        }
        return request instanceof CommitOffsets commit ? fault(commit) : null;
    }

    private static @Nullable String fault(JoinConsumerGroup join) {
        if (join.sessionMillis() < JoinConsumerGroup.SHORTEST_SESSION.toMillis()
                || join.sessionMillis() > JoinConsumerGroup.LONGEST_SESSION.toMillis()) {
            return "A session cannot last " + join.sessionMillis() + " ms.";
        }
        String fault = ConsumerGroupRequest.nameFault(join.consumerGroup());
        return fault != null ? fault : JoinConsumerGroup.memberNameFault(join.memberName());
    }

    private static @Nullable String fault(CommitOffsets commit) {
        if (!areSound(commit.ranges())) {
            return "A commit may have " + MAX_ROWS + " ranges, each of a lane and in order.";
        }
        if (commit.ranges().stream()
                        .mapToLong(range -> range.metadata().length())
                        .sum()
                > MAX_METADATA_LENGTH) {
            return "A commit may have " + MAX_METADATA_LENGTH + " characters of metadata in all.";
        }
        if (!commit.transaction().equals(CommitOffsets.NO_TRANSACTION)
                && (commit.kind() != CommitOffsets.Kind.SET
                        || commit.transaction().number() < 1)) {
            return "A transaction has a number, and can only set offsets.";
        }
        return ConsumerGroupRequest.nameFault(commit.consumerGroup());
    }

    private static boolean isSound(MemberHeartbeat beat) {
        MemberHeartbeat.Changes changes = beat.changes();
        return beat.waitMillis() >= 0
                && beat.claims().size() <= 1
                && beat.claims().stream().allMatch(GroupChecks::isSound)
                && changes.offers().size() <= MAX_ROWS
                && changes.offers().stream().allMatch(GroupChecks::isSound)
                && changes.deletedStreamIds().length <= MAX_ROWS
                && LongStream.of(changes.deletedStreamIds()).allMatch(GroupChecks::isStreamId)
                && changes.released().length <= MAX_ROWS
                && changes.finished().length <= MAX_ROWS
                && changes.backlogs().size() <= MAX_ROWS
                && changes.backlogs().stream()
                                .mapToLong(backlog -> backlog.firstOffsets().length)
                                .sum()
                        <= MAX_ROWS;
    }

    private static boolean isSound(MemberHeartbeat.Claims claims) {
        return claims.laneIds().length <= Seats.MAX_LANES
                && claims.readingLaneIds().length <= MAX_ROWS
                && areSound(claims.ranges());
    }

    private static boolean isSound(MemberHeartbeat.Offer offer) {
        return Limits.nameFault(offer.stream()) == null
                && isStreamId(offer.streamId())
                && offer.lanes() > 0
                && offer.lanes() <= Limits.MAX_LANES_PER_STREAM;
    }

    private static boolean areSound(List<OffsetRange> ranges) {
        return ranges.size() <= MAX_ROWS
                && ranges.stream()
                        .allMatch(range -> Limits.nameFault(range.stream()) == null
                                && isStreamId(LaneId.streamId(range.laneId()))
                                && range.metadata().length() <= OffsetRange.MAX_METADATA_LENGTH
                                && range.firstOffset() >= 0
                                && range.firstOffset() <= range.endOffset());
    }

    private static boolean isStreamId(long streamId) {
        return streamId >= 0 && streamId < LaneId.streamId(Long.MAX_VALUE);
    }
}
