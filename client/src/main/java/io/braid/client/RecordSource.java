package io.braid.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What a {@link Consumer} and a {@link ConsumerGroupMember} have in common.
 *
 * <p>A poll throws a {@link BraidException} when a lane cannot be read on (its stream is deleted, its offset is out of
 * range or no longer kept, its data is damaged), after the records before that point. The lane then rests until a seek,
 * and the others go on. A poll also throws when a broker has been out of reach for the
 * {@link Consumer.Builder#timeout}; the next poll carries on.
 *
 * <p>Where records are lost, one poll throws a {@link DataLostException}, and the lane goes on after the gap by itself.
 */
public interface RecordSource extends AutoCloseable {
    /** Returns up to 1,000 records. It waits up to {@code timeout}, which may be zero, for the first. */
    default List<StreamRecord> poll(Duration timeout) {
        List<StreamRecord> records = new ArrayList<>();
        poll(timeout, 1000, record -> records.add(record.toRecord()));
        return records;
    }

    /** Hands the records that have arrived to {@code handler}, with no allocation per record, and returns how many. */
    default int poll(Duration timeout, RecordHandler handler) {
        return poll(timeout, Integer.MAX_VALUE, handler);
    }

    /**
     * Hands up to {@code maxRecords} to {@code handler} on the calling thread. A handler may pause, seek and remove,
     * which take effect at once.
     */
    int poll(Duration timeout, int maxRecords, RecordHandler handler);

    /** The lanes that are read, paused or not. Those of whole streams come and go only in a poll. */
    List<StreamLane> lanes();

    /** The lowest offset that a poll may still return from {@code lane}. */
    long position(StreamLane lane);

    /** The position of each of {@link #lanes}, in that order. */
    List<Position> positions();

    /**
     * Asks the cluster for the position after the newest record of each of {@link #lanes}, in that order and within
     * their ranges. A deleted stream that only a pattern matched is left out.
     */
    List<Position> endPositions();

    /** Moves one lane, without asking the cluster. */
    void seek(Position position);

    /** Moves every lane. */
    default void seek(Start start) {
        seek(lanes(), start);
    }

    /** Moves some lanes. Their new positions are known when this returns. */
    void seek(Collection<StreamLane> lanes, Start start);

    /** Polls return nothing of these lanes until they are resumed. They keep their positions. */
    void pause(Collection<StreamLane> lanes);

    void resume(Collection<StreamLane> lanes);

    /** Makes the poll that is waiting, or else the next one that would wait, return with no records. */
    void wakeUp();

    @Override
    void close();
}
