package io.braid.internal.broker.core;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.lane.SegmentMemory;
import io.braid.internal.protocol.batch.ChunkValidator;
import io.braid.internal.protocol.runtime.Loop;

/**
 * What the logs of one core share. Only the core's loop touches any of it.
 *
 * @param readAhead bytes read from replicas and not yet fetched
 * @param responses bytes of fetch responses that sockets have not sent yet
 * @param smallResponses the same for the small ones that are given while {@code responses} is spent
 * @param producerStates pairs of producer and lane that are remembered
 * @param transactionRanges the ranges of lanes that are open or aborted
 * @param consumerGroupRows the offsets, members and assigned lanes of consumer groups
 * @param cursors fetch sessions and the lanes in them
 * @param chores steps of background work that are under way
 */
public record Core(
        Loop loop,
        BrokerConfig config,
        Peers peers,
        BrokerMeters meters,
        ChunkValidator validator,
        SegmentMemory memory,
        FairBudget readAhead,
        FairBudget responses,
        FairBudget smallResponses,
        Budget producerStates,
        Budget transactionRanges,
        Budget consumerGroupRows,
        Budget cursors,
        FairBudget chores) {
    private static final int MAX_PRODUCER_STATES_PER_BROKER = 4_000_000;
    private static final int MAX_TRANSACTION_RANGES_PER_BROKER = 4_000_000;

    /** Not a share, since all of a consumer group is on one core. */
    private static final int MAX_CONSUMER_GROUP_ROWS = 3_000_000;

    /** Several times what one takes, since a small heap must hold every kind at once. */
    private static final int HEAP_BYTES_PER_ROW = 1024;

    private static final int MAX_CHORES = 2;
    private static final int MAX_CURSORS_PER_BROKER = 4_000_000;

    /** One of {@code cores} equal shares of a broker. */
    public static Core of(Loop loop, BrokerConfig config, Peers peers, BrokerMeters meters, int cores) {
        long rows = config.heapBytes() / HEAP_BYTES_PER_ROW;
        Budget segmentBytes = new Budget(config.segmentMemoryBytes() / cores);
        return new Core(
                loop,
                config,
                peers,
                meters,
                new ChunkValidator(),
                new SegmentMemory(loop.slabs(), segmentBytes, config.segmentBytes()),
                new FairBudget(loop, config.readAheadMemoryBytes() / cores),
                new FairBudget(loop, config.responseMemoryBytes() / cores),
                // No share, and more than connections may pin: they are dropped before this makes anyone wait.
                new FairBudget(loop, config.heapBytes() / 2),
                new Budget(Math.min(MAX_PRODUCER_STATES_PER_BROKER, rows) / cores),
                new Budget(Math.min(MAX_TRANSACTION_RANGES_PER_BROKER, rows) / cores),
                new Budget(Math.min(MAX_CONSUMER_GROUP_ROWS, 2 * rows)),
                new Budget(Math.min(MAX_CURSORS_PER_BROKER, rows) / cores),
                new FairBudget(loop, MAX_CHORES));
    }
}
