package io.braid.client;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads lanes of one or many streams, fetching ahead in the background. Records come in order within each lane. It is
 * for one thread at a time, but any thread may call {@link #wakeUp} and {@link #close}.
 *
 * <p>What a poll's handler throws ends the poll, and that record counts as read.
 */
public interface Consumer extends RecordSource {
    /**
     * Whether polls have returned everything: each lane is at the end of its sealed stream or of its range. A poll then
     * returns at once. A consumer that has a pattern or was built empty never ends, since more may come.
     */
    boolean hasEnded();

    /** Those of {@link #lanes} that polls have read to their ends. The cost follows their number. */
    List<StreamLane> endedLanes();

    /**
     * Begins to read more lanes. Their positions are known when this returns, and if it throws, none is added.
     *
     * @return the lanes that were added, each with its stream. One that does not exist is left out.
     * @throws IllegalArgumentException when a lane is read already, or its stream is read by name or pattern
     */
    Map<StreamLane, StreamInfo> add(Collection<StreamLane> lanes, Start start);

    /** As {@link #add}, with a position for each lane. */
    Map<StreamLane, StreamInfo> addAt(Collection<Position> positions);

    /** As {@link #add}, for parts of lanes: see {@link Builder#ranges(LaneRange...)}. */
    Map<StreamLane, StreamInfo> addRanges(Collection<LaneRange> ranges);

    /**
     * Stops reading these lanes at once, without asking the cluster. They may be added again.
     *
     * @throws IllegalArgumentException when a lane is not read, or its stream is read by name or pattern
     */
    void remove(Collection<StreamLane> lanes);

    /** Releases the consumer. A poll that is waiting returns with no records. Closing again does nothing. */
    @Override
    void close();

    /** Settings for a consumer. A value out of range throws an {@link IllegalArgumentException}. */
    interface Builder {
        /** Adds every lane of these streams. Streamlets that are added later are read from their earliest record. */
        default Builder streams(String... names) {
            return streams(List.of(names));
        }

        Builder streams(Collection<String> names);

        /**
         * Adds every stream whose whole name matches. Streams and streamlets that appear later are read from their
         * earliest record, and a stream that is deleted leaves without an error.
         */
        Builder pattern(Pattern names);

        /** Adds chosen lanes. */
        default Builder lanes(StreamLane... lanes) {
            return lanes(List.of(lanes));
        }

        Builder lanes(Collection<StreamLane> lanes);

        /**
         * Adds parts of lanes, such as {@link GroupInfo#range groups}. Each is read from its first offset, whatever
         * {@link #from} says, and seeks stay within it. Its lane must not be added in any other way, or twice.
         */
        default Builder ranges(LaneRange... ranges) {
            return ranges(List.of(ranges));
        }

        Builder ranges(Collection<LaneRange> ranges);

        /** The default is the earliest record. */
        Builder from(Start start);

        /**
         * The default is {@link ResetPolicy#FAIL}. Under any policy, a lane that is to be read from
         * {@link Start#earliest} follows its start until it has met a record or a loss.
         */
        Builder whenBehindStart(ResetPolicy policy);

        /** The default is {@link Isolation#READ_COMMITTED}. It also decides where a lane's latest position is. */
        Builder isolation(Isolation isolation);

        /** The memory for records fetched ahead: at least 1 KiB, by default 32 MiB. */
        Builder bufferBytes(long bytes);

        /** How long the cluster may be out of reach before a call throws. The default is one minute. */
        Builder timeout(Duration time);

        /**
         * Finds the streams and the start positions before it returns.
         *
         * @throws BraidException when a stream does not exist, or the cluster does not answer
         */
        Consumer build();

        /**
         * A consumer that reads nothing until lanes are {@link Consumer#add added}. Its polls also return when a lane
         * has {@link Consumer#endedLanes ended}. Nothing to read, and no start, may have been given to this builder.
         */
        Consumer buildEmpty();

        /**
         * Goes on to the settings of a member, which shares these streams with the others of a consumer group. Lanes
         * and ranges cannot be shared. {@link #from} then applies only to a named stream, or to the patterns, that the
         * consumer group has not begun to read.
         *
         * @param name up to 255 characters. The consumer group is created by its first use.
         */
        ConsumerGroupMember.Builder consumerGroup(String name);
    }
}
