package io.braid.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * Reads its share of a consumer group's streams, from where the consumer group had got to. It is for one thread at a
 * time, but any thread may call {@link #wakeUp}. Its lanes come and go only in a poll.
 *
 * <p>A member that was out of reach for its session time-out, or did not poll in time, loses its place. It can then not
 * commit, and its next poll joins again. A record whose handler throws is not read: the next poll has it again.
 */
public interface ConsumerGroupMember extends RecordSource {
    /**
     * Commits all that polls have returned, and waits until that is durable.
     *
     * @throws BraidException with the reason {@code FENCED} when the member has lost its place
     */
    void commit();

    /** As {@link #commit()}, with the positions at which some of the member's lanes are to be read next. */
    void commit(Collection<Position> positions);

    /** Moves each lane back to its committed position, such as after a transaction that was aborted. */
    void rewind();

    /**
     * Leaves the consumer group, so that the others take over at once. With automatic commits it first commits all that
     * polls have returned, and throws if that fails. {@link Braid#close} leaves without a commit.
     */
    @Override
    void close();

    /** Hears of the lanes that come and go, on the polling thread. What it throws ends the poll. */
    interface Listener {
        /** None of their records has been returned yet, so they can still be moved or paused. */
        default void onAssigned(ConsumerGroupMember member, List<StreamLane> lanes) {}

        /** They are still the member's, so it can commit them. If this throws, they go without an automatic commit. */
        default void onRevoked(ConsumerGroupMember member, List<StreamLane> lanes) {}

        /** The member has lost its place, or their stream is deleted. Others may be reading them already. */
        default void onLost(ConsumerGroupMember member, List<StreamLane> lanes) {}
    }

    /** Settings for a member. A value out of range throws an {@link IllegalArgumentException}. */
    interface Builder {
        /**
         * How often a poll commits what earlier polls have returned: from 10 ms to an hour, by default every second.
         * Lanes are also committed when they are revoked.
         */
        Builder autoCommit(Duration interval);

        /** Commits only when told to, by {@link ConsumerGroupMember#commit} or in a transaction. */
        Builder manualCommit();

        /**
         * Hands out groups as units of work instead of whole lanes, so that any number of members can drain one lane.
         * Records then come in no order, and at least once. All members must be of one mode. In this one there is no
         * listener, seek, pause, rewind, transaction, or commit of chosen positions.
         */
        Builder shared();

        Builder listener(Listener listener);

        /** How long the others wait for a member that has died: from 500 ms to 30 minutes, by default 10 seconds. */
        Builder sessionTimeout(Duration time);

        /** How long a member may go without polling: from 100 ms to a day, by default 5 minutes. */
        Builder maxPollInterval(Duration time);

        /** What descriptions call this member: up to 255 characters, by default its process id. */
        Builder memberName(String name);

        /**
         * Joins the consumer group. The member's lanes follow in its polls.
         *
         * @throws BraidException when a named stream does not exist, or the cluster does not answer
         */
        ConsumerGroupMember build();
    }
}
