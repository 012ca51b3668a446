package io.braid.internal.broker.offsets;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.broker.offsets.GroupChange.Kind;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupStoreTest {
    private final Budget budget = new Budget(1000);

    @Test
    void progressIsTheUnionOfWhatWasFinished() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            Progress progress = new Progress(new OffsetRange("s", 1, 0, 0));
            BitSet model = new BitSet();
            for (int step = 0; step < 20; step++) {
                int first = random.nextInt(60);
                int end = first + random.nextInt(9);
                progress.finish(first, end);
                model.set(first, end);

                int open = model.nextClearBit(random.nextInt(70));
                assertThat(progress.offset()).isEqualTo(model.nextClearBit(0));
                assertThat(progress.offset() + progress.finishedAhead()).isEqualTo(model.cardinality());
                assertThat(progress.nextOpen(first)).isEqualTo(model.nextClearBit(first));
                assertThat(progress.nextFinished(open))
                        .isEqualTo(model.nextSetBit(open) < 0 ? Long.MAX_VALUE : model.nextSetBit(open));
            }
        }
    }

    @Test
    void aLaneWithMoreFinishedRangesThanAnEntryHoldsIsSavedInSeveral() {
        Log live = new Log(budget);
        Log replayed = new Log(new Budget(1000));
        List<OffsetRange> ranges = LongStream.rangeClosed(1, GroupSaver.MAX_SAVED_RANGES)
                .mapToObj(i -> new OffsetRange("s", 1, 2 * i, 2 * i + 1))
                .toList();
        live.apply(GroupChange.ofRanges("g", Kind.FINISHED, ranges));

        live.rows().forEach(replayed::apply);

        assertThat(live.rows()).hasSize(2).allMatch(change -> change.ranges().size() <= GroupSaver.MAX_SAVED_RANGES);
        assertThat(replayed.rows()).isEqualTo(live.rows());
    }

    @Test
    void aCheckpointThatIsWrittenAmidChangesReplaysToTheSameState() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Log live = new Log(budget);
            Log replayed = new Log(new Budget(1000));
            List<TransactionId> open = new ArrayList<>();
            int serial = 0;
            while (serial < 30) {
                anyChange(random, ++serial, open).accept(live);
            }
            for (GroupSaver saver = new GroupSaver(live.store); saver.hasNext(); ) {
                saver.next(random.nextInt(1, 5)).forEach(replayed::apply);
                Stream.of(live, replayed).forEach(anyChange(random, ++serial, open));
            }
            open.forEach(id -> Stream.of(live, replayed)
                    .forEach(log -> log.transactions.apply(new Decision(id, Decision.Outcome.COMMITTED))));

            assertThat(replayed.rows()).as("seed %d", seed).isEqualTo(live.rows());
            live.store.clear();
            assertThat(budget.used()).isZero();
        }
    }

    private static Consumer<Log> anyChange(Random random, int serial, List<TransactionId> open) {
        if (!open.isEmpty() && random.nextInt(6) == 0) {
            Decision decision = new Decision(
                    open.remove(random.nextInt(open.size())),
                    random.nextBoolean() ? Decision.Outcome.COMMITTED : Decision.Outcome.ABORTED);
            return log -> log.transactions.apply(decision);
        }
        String name = "g" + random.nextInt(3);
        long laneId = random.nextInt(5);
        int end = random.nextInt(5, 30);
        List<OffsetRange> upTo = List.of(new OffsetRange("s", laneId, 0, end));
        List<MemberRow> member = List.of(new MemberRow(laneId, "m", false, 1000));
        GroupChange change = switch (random.nextInt(8)) {
            case 0 -> GroupChange.ofMembers(name, Kind.JOINED, member);
            case 1 -> GroupChange.ofMembers(name, Kind.LEFT, member);
            case 2 -> GroupChange.ofRanges(name, Kind.SET, upTo);
            case 3 -> GroupChange.ofRanges(name, random.nextInt(4) == 0 ? Kind.DELETED : Kind.FORGOTTEN, upTo);
            case 4, 5 -> GroupChange.ofRanges(name, Kind.FINISHED, List.of(new OffsetRange("s", laneId, end - 5, end)));
            default -> GroupChange.pending(name, upTo, new TransactionId(serial, 1), serial);
        };
        if (change.kind() == Kind.PENDING) {
            open.add(change.transaction());
        }
        return log -> log.apply(change);
    }

    private static final class Log {
        final OpenTransactions transactions = new OpenTransactions(new Budget(0));
        final GroupStore store;

        Log(Budget budget) {
            store = new GroupStore(transactions, budget);
        }

        void apply(GroupChange change) {
            ByteBuf entry = change.toEntry(UnpooledByteBufAllocator.DEFAULT, new EntryChecksum());
            store.apply(GroupChange.read(entry, 0));
            entry.release();
        }

        List<GroupChange> rows() {
            return new GroupSaver(store).next(Integer.MAX_VALUE);
        }
    }
}
