package io.braid.client;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A consumer group as it was when it was described. */
public interface ConsumerGroupInfo {
    String name();

    /** Whether it has members, and those are in {@link ConsumerGroupMember.Builder#shared shared} mode. */
    boolean isShared();

    /** In order of name. */
    List<Member> members();

    /** All lanes of the streams that have a committed position or a subscriber, by stream, streamlet and lane. */
    List<Lane> lanes();

    /** The sum of its lanes' lags. */
    long lag();

    /** One of the members. */
    interface Member {
        /** Tells members of one name apart. A member that joins again has another. */
        String id();

        String name();
    }

    /** How far the consumer group has got in one lane. */
    interface Lane {
        StreamLane lane();

        /** Where it goes on. */
        OptionalLong committedOffset();

        long endOffset();

        /** How many offsets are kept and not committed. */
        long lag();

        /** Empty while the lane changes hands, and in shared mode. */
        Optional<Member> owner();
    }
}
