package io.braid.internal.broker.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.OneBackup;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.index.Index;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * An input says what a search looks for, and then what each probe of an index run finds. Whatever the pointers say, the
 * search must end.
 */
class IndexRunFuzzTest extends FuzzTarget {
    private static final int LINKS = 64;
    private static final int PLACES_PER_RUN = 4;
    private static final long LANE_ID = 1;

    /** The lane has one record in each link whose place is a multiple of this. Its offset is the place. */
    private static final int STRIDE = 9;

    IndexRunFuzzTest() {
        super(5000);
    }

    @Override
    protected List<byte[]> seeds() {
        byte[] walk = new byte[40];
        byte[] seek = new byte[40];
        seek[0] = 40;
        return List.of(walk, seek);
    }

    @Override
    protected boolean accepts(byte[] input) {
        Choices choices = new Choices(input);
        long offset = choices.below(LINKS);
        long fromPlace = choices.below(LINKS);
        Chain chain = new Chain();
        LongStream.rangeClosed(1, LINKS).forEach(id -> chain.extend(new VirtualSegment(id, OneBackup.REPLICAS, 1), 1));
        List<IndexRun> runs = new ArrayList<>();
        for (int level = 1, places = PLACES_PER_RUN; places < LINKS; level++, places *= PLACES_PER_RUN) {
            for (int last = places; last < LINKS; last += places) {
                VirtualSegment segment = new VirtualSegment(LINKS + 1L + runs.size(), OneBackup.REPLICAS, 1);
                runs.add(new IndexRun(segment, level, last - places + 1, last));
            }
        }
        Simulator simulator = new Simulator(1);
        Tenure tenure = OneBackup.tenure(simulator, new Backup(runs, choices));
        History history = new History(tenure, chain, new Index(runs));

        Outcome<LaneSearch.Found> outcome = new Outcome<>();
        new LaneSearch(history, lane(tenure.core()), Target.atOffset(offset), 1000, outcome).run(fromPlace);
        ByteBuf chunks = outcome.in(simulator).payload();
        return chunks.isReadable() && Chunk.baseOffset(chunks, 0) == firstPlaceWithLane(offset);
    }

    private static long firstPlaceWithLane(long from) {
        return (Math.max(1, from) + STRIDE - 1) / STRIDE * STRIDE;
    }

    private static Lane lane(Core core) {
        Lanes lanes = new Lanes(core.memory(), core.producerStates(), core.transactionRanges(), 1000);
        ListLanes.Terms terms = new ListLanes.Terms(Limits.DEFAULT_MAX_RECORD_BYTES, 0, 0, false, false, false, 0);
        List<ListLanes.Listed> listed = List.of(new ListLanes.Listed(terms, new long[] {LANE_ID}));
        lanes.follow(new ListLanes.Result(1, false, new long[0], listed, List.of(), List.of(), false));
        for (long place = STRIDE; place <= LINKS; place += STRIDE) {
            lanes.replay(TestChunks.stored(LANE_ID, place, 1000, "v"), 0, place);
        }
        return lanes.get(LANE_ID);
    }

    /** Its links are sound, and its runs are too as long as the choices are zeros. */
    private static final class Backup implements Endpoint {
        private final List<IndexRun> runs;
        private final Choices choices;
        private int probes;

        Backup(List<IndexRun> runs, Choices choices) {
            this.runs = runs;
            this.choices = choices;
        }

        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            assertThat(++probes).as("the probes of one search").isLessThan(8 * LINKS);
            ReadLane read = (ReadLane) request;
            long place = read.segmentId();
            if (place > LINKS) {
                probe(runs.get((int) (place - LINKS - 1)), read.offset(), reply.to(read));
            } else if (place % STRIDE == 0 && place >= read.offset()) {
                reply.to(read).ok(new ReadLane.Result(0), TestChunks.stored(LANE_ID, place, 1000, "v"));
            } else {
                reply.to(read).ok(new ReadLane.Result(place % STRIDE == 0 ? 1 : 0));
            }
        }

        private void probe(IndexRun run, long offset, Reply<ReadLane.Result> reply) {
            if (choices.rarely()) {
                reply.fail(ErrorCode.DAMAGED.because("The run is damaged."));
                return;
            }
            long place = firstPlaceWithLane(Math.max(offset, run.firstPlace()));
            boolean skips = firstPlaceWithLane(run.firstPlace()) < Math.min(place, run.lastPlace() + 1);
            ByteBuf pointers = Unpooled.buffer();
            if ((place <= run.lastPlace()) != choices.rarely()) {
                long source = run.level() == 1 ? place : (place + PLACES_PER_RUN - 1) / PLACES_PER_RUN * PLACES_PER_RUN;
                new Pointer(0, LANE_ID, choices.number(source), 1000, place + 1).write(pointers, new EntryChecksum());
            }
            reply.ok(new ReadLane.Result((int) choices.number(skips ? 1 : 0)), pointers);
        }
    }

    @Test
    void aRunThatPointsOutsideItselfIsPassedOver() {
        for (long place : new long[] {-1, 0, Long.MAX_VALUE}) {
            // A seek whose first probe finds a pointer with these eight bytes as its place.
            ByteBuf input =
                    Unpooled.buffer().writeByte(40).writeZero(3).writeByte(255).writeLong(place);

            assertThat(accepts(ByteBufUtil.getBytes(input.writeByte(169)))).isTrue();
        }
    }
}
