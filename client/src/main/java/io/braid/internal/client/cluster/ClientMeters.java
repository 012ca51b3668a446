package io.braid.internal.client.cluster;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** What all producers and consumers of a client have done. They count per chunk, request or poll. For any thread. */
public final class ClientMeters {
    public final LongAdder storedRecords = new LongAdder();
    public final LongAdder failedRecords = new LongAdder();
    public final LongAdder sentBytes = new LongAdder();
    public final LongAdder refusedChunks = new LongAdder();
    public final LongAdder fetchedBytes = new LongAdder();
    public final LongAdder polledRecords = new LongAdder();

    /** Each gets the nanoseconds of every produce request that is answered, on the loop. */
    public final List<LongConsumer> produceTimers = new CopyOnWriteArrayList<>();

    /** Of each open producer. */
    public final Set<LongSupplier> bufferedBytes = ConcurrentHashMap.newKeySet();
}
