package io.braid.internal.broker.consumergroup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.broker.offsets.StoredGroup;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AssignorTest {
    private final Budget budget = new Budget(10_000);
    private final Seats seats = new Seats(budget);
    private final List<Member> members = new ArrayList<>();
    private final StoredGroup nothing = new GroupStore(new OpenTransactions(budget), budget).get("none");
    private int slots;

    @Test
    void sharesAreEvenAndOnlyTheLanesThatMustMoveAreRevoked() {
        Random random = new Random(1);
        for (int step = 0; step < 300; step++) {
            if (members.size() < 2 || random.nextInt(members.size() + 8) < 8) {
                Member newcomer = join(1, 2, 3);
                int revoked = settle();
                assertThat(revoked).isEqualTo(members.size() == 1 ? 0 : newcomer.held.size());
            } else {
                seats.remove(members.remove(random.nextInt(members.size())));
                assertThat(settle()).isZero();
            }
            assertThat(members)
                    .allMatch(member ->
                            member.held.size() - 60 / members.size() <= 1 && member.held.size() >= 60 / members.size());
            assertThat(members.stream().flatMap(member -> member.held.stream()))
                    .hasSize(60)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aMemberGetsOnlyWhatItSubscribesToAndUnwantedLanesAreForgotten() {
        Member wide = join(1, 2, 3);
        settle();
        Member narrow = join(1);
        settle();
        assertThat(narrow.held).hasSize(10).allMatch(seat -> LaneId.streamId(seat.laneId) == 1);

        members.remove(wide);
        seats.remove(wide);
        assertThat(budget.used()).isEqualTo(10);
    }

    @Test
    void aLaneIsNotGrantedBeforeItsHolderHasLetGo() {
        join(1);
        settle();
        Member newcomer = join(1);
        Assignor.run(seats, members);
        seats.takeNews(newcomer, nothing, new ArrayList<>(), LongStream.builder());

        assertThat(newcomer.intended).hasSize(5);
        assertThat(newcomer.held).isEmpty();
        assertThat(seats.claim(newcomer, new long[] {LaneId.of(1, 0)})).isFalse();
    }

    /** Stream n has 10 n lanes. */
    private Member join(int... streamIds) {
        Member member = new Member(new MemberRow(++slots, "", false, 1000), slots, false);
        IntStream.of(streamIds).forEach(id -> seats.offer(member, new MemberHeartbeat.Offer("s" + id, id, 10 * id)));
        member.offeredAll = true;
        members.add(member);
        return member;
    }

    /** Returns how many lanes were revoked. */
    private int settle() {
        int revocations = 0;
        while (Assignor.run(seats, members) || members.stream().anyMatch(member -> !member.news.isEmpty())) {
            for (Member member : members) {
                LongStream.Builder revoked = LongStream.builder();
                seats.takeNews(member, nothing, new ArrayList<>(), revoked);
                for (long laneId : revoked.build().toArray()) {
                    seats.release(member, laneId);
                    revocations++;
                }
            }
        }
        return revocations;
    }
}
