package io.braid.internal.broker.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.OneBackup;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.CheckpointSlice;
import io.braid.internal.broker.lane.Decisions;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.OpenTransaction;
import io.braid.internal.broker.lane.StateEntry;
import io.braid.internal.broker.lane.TransactionRow;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.broker.offsets.GroupSaver;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.ProducerRow;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** An input is a log's entries. After their replay the log must take chunks, save its state and give all back. */
class ReplayFuzzTest extends FuzzTarget {
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);
    private static final long[] LANE_IDS = {1, 2};
    private static final TransactionId TRANSACTION = new TransactionId(7, 1);

    private final EntryChecksum checksum = new EntryChecksum();

    ReplayFuzzTest() {
        super(5000);
    }

    @Override
    protected List<byte[]> seeds() {
        ByteBuf start = Unpooled.buffer();
        new SegmentStart(1, 0, 0).write(start, checksum);
        CheckpointSlice slice = new CheckpointSlice(
                List.of(new Lane.Row(1, 10, 1000, 0, 500, 200, 1, 1, 0, 0, 500, 1000, false, false)),
                List.of(new ProducerRow(1, 7, 10, 1000, new long[] {0, 0, 5, 5}, 0)),
                List.of(new TransactionRow(1, 7, 1, 5, 10), new TransactionRow(1, 7, -1, 0, 5)));
        ByteBuf checkpoint = entry(Entry.CHECKPOINT, slice);
        ByteBuf chunk = chunk(1, 10, 10, 1);
        List<OffsetRange> ranges = List.of(new OffsetRange("s", 1, 0, 5), new OffsetRange("s", 1, 7, 9, 1, "m"));
        ByteBuf pending = entry(Entry.CONSUMER_GROUP, GroupChange.pending("g", ranges, TRANSACTION, 1));
        List<byte[]> seeds = new ArrayList<>();
        seeds.add(join(start, checkpoint, chunk, chunk(2, 0, Chunk.FROM_KAFKA, 0)));
        for (Decision.Outcome outcome : List.of(Decision.Outcome.COMMITTED, Decision.Outcome.ABORTED)) {
            Decisions decisions = new Decisions(List.of(new Decision(TRANSACTION, outcome)));
            seeds.add(join(checkpoint, pending, chunk, entry(Entry.DECISIONS, decisions)));
        }
        for (GroupChange.Kind kind : GroupChange.Kind.values()) {
            GroupChange change = new GroupChange(
                    "g",
                    kind,
                    List.of(new MemberRow(1, "m", false, 1000)),
                    ranges,
                    TRANSACTION,
                    2,
                    List.of(new GroupChange.Note("k", new byte[3])));
            seeds.add(join(pending, entry(Entry.CONSUMER_GROUP, change), entry(Entry.CONSUMER_GROUP, change)));
        }
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) {
        ByteBuf entries = Unpooled.wrappedBuffer(input);
        Checksums.repairEntries(entries, 0);
        // A backup serves only intact entries.
        int length = 0;
        while (checksum.fault(entries, length, input.length) == null) {
            length += Entry.length(entries, length);
        }
        Simulator simulator = new Simulator(1);
        Tenure tenure = OneBackup.tenure(simulator, new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                ReadEntries read = (ReadEntries) request;
                reply.to(read).ok(Done.DONE, entries.retainedSlice(read.position(), read.limit() - read.position()));
            }
        });
        Core core = tenure.core();
        Lanes lanes = new Lanes(core.memory(), core.producerStates(), core.transactionRanges(), 1000);
        ListLanes.Terms terms = new ListLanes.Terms(Limits.DEFAULT_MAX_RECORD_BYTES, 0, 0, false, false, false, 0);
        lanes.follow(new ListLanes.Result(
                1, false, new long[0], List.of(new ListLanes.Listed(terms, LANE_IDS)), List.of(), List.of(), false));
        GroupStore store = new GroupStore(lanes.transactions(), core.consumerGroupRows());
        Chain chain = new Chain();
        chain.extend(new VirtualSegment(1, OneBackup.REPLICAS, length), length);

        AtomicBoolean replayed = new AtomicBoolean();
        new Replay(tenure, chain, lanes, store, new Obstacles(tenure))
                .run(LogPosition.START, bytes -> replayed.set(true));
        simulator.runFor(Duration.ofMillis(20));
        if (replayed.get()) {
            goOn(lanes, store);
        }

        lanes.removeAll();
        store.clear();
        assertThat(List.of(core.producerStates(), core.transactionRanges(), core.consumerGroupRows()))
                .allMatch(budget -> budget.used() == 0);
        return replayed.get();
    }

    /** The next checkpoint must be one that can be read. */
    private void goOn(Lanes lanes, GroupStore store) {
        CheckpointSlice slice = new CheckpointSlice();
        for (Lane lane : lanes.snapshot()) {
            lanes.transactions().amid(lane, TRANSACTION.producerId(), 0);
            lanes.append(lane, chunk(lane.id(), 11, lane.id() == 1 ? 11 : Chunk.FROM_KAFKA, 2), 0, 1000, 1, 1000);
            lanes.save(lane, 0, slice);
        }
        for (OpenTransaction open : List.copyOf(lanes.transactions().all())) {
            lanes.transactions().apply(new Decision(open.id(), Decision.Outcome.COMMITTED));
        }
        lanes.load(CheckpointSlice.read(entry(Entry.CHECKPOINT, slice), 0));
        for (GroupSaver saver = new GroupSaver(store); saver.hasNext(); ) {
            saver.next(2).forEach(change -> GroupChange.read(entry(Entry.CONSUMER_GROUP, change), 0));
        }
    }

    private ByteBuf chunk(long laneId, int sequence, int lowestUnacknowledged, long transaction) {
        ByteBuf chunk = TestChunks.chunk(laneId, TRANSACTION.producerId(), sequence, 0, 1000, "v");
        Chunk.address(chunk, 0, chunk.writerIndex(), laneId, lowestUnacknowledged, transaction);
        Batch.stamp(chunk, Chunk.ENVELOPE_BYTES, sequence, 1);
        return chunk;
    }

    private ByteBuf entry(byte type, Object record) {
        return StateEntry.write(type, record, HEAP, checksum);
    }

    private static byte[] join(ByteBuf... entries) {
        return ByteBufUtil.getBytes(Unpooled.copiedBuffer(entries));
    }
}
