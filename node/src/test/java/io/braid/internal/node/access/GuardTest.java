package io.braid.internal.node.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.access.Permits;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveNames;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Intake;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A guard whose coordinator answers only when the test says so. */
class GuardTest {
    private static final long KNOWN = LaneId.of(1, 0);
    private static final long UNKNOWN = LaneId.of(2, 0);

    private final User user = new User(
            "u",
            new Permits(List.of(
                    new Grant(Grant.Kind.STREAM, "own", true, Grant.Action.ADMIN),
                    new Grant(Grant.Kind.CONSUMER_GROUP, "own", true, Grant.Action.READ))));
    private final Names names = new Names(10);
    private final Held coordinator = new Held();
    private final Held next = new Held();
    private final Guard guard = new Guard(user, new SessionKey(), () -> false, names, coordinator, next);
    private final List<Object> outcomes = new ArrayList<>();

    @BeforeEach
    void rememberOneName() {
        names.put(ResolveNames.Kind.STREAM, 1, "own");
    }

    @Test
    void requestsKeepTheirOrderBehindOneThatWaitsForAName() {
        send(new ListGroups(1, UNKNOWN, 0, 1));
        send(new ListGroups(1, KNOWN, 0, 1));
        assertThat(next.requests).isEmpty();

        coordinator.last().ok(new ResolveNames.Result(List.of("own-too")));

        assertThat(next.requests).containsExactly(new ListGroups(1, UNKNOWN, 0, 1), new ListGroups(1, KNOWN, 0, 1));
    }

    @Test
    void whatWaitsWhenItsUserIsDismissedIsNotCarriedOut() {
        send(new ListGroups(1, UNKNOWN, 0, 1));
        send(new DeleteStreams(1, List.of("own")));

        user.dismiss();
        coordinator.last().ok(new ResolveNames.Result(List.of("own-too")));

        assertThat(next.requests).isEmpty();
        assertThat(outcomes).containsExactly(Intake.DISMISSED, Intake.DISMISSED);
    }

    @Test
    void withoutACoordinatorTheLanesWhoseNamesAreKnownGoOn() {
        Failure away = ErrorCode.UNAVAILABLE.because("No leader.");
        send(new Fetch(1, 7, 0, new long[] {UNKNOWN, KNOWN}, new long[] {5, 5}, 1000, 0));

        coordinator.last().fail(away);
        next.last().ok(new Fetch.Result(List.of()));

        assertThat(((Fetch) next.requests.get(0)).offsets()).containsExactly(Fetch.REMOVE, 5);
        assertThat(outcomes).containsExactly(new Fetch.Result(List.of(new Fetch.LaneFailure(UNKNOWN, away, 0))));
    }

    @Test
    void aSessionCannotBeReachedFromAnotherConnection() {
        Fetch fetch = new Fetch(1, 7, 0, new long[0], new long[0], 1000, 0);
        send(fetch);
        send(fetch);
        new Guard(user, new SessionKey(), () -> false, names, coordinator, next)
                .call(fetch, outcomes::add, outcomes::add);

        List<Long> ids =
                next.requests.stream().map(sent -> ((Fetch) sent).sessionId()).toList();
        assertThat(ids.get(0)).isEqualTo(ids.get(1)).isNotIn(7L, ids.get(2));
    }

    @Test
    void aPositionIsJudgedByItsLaneAndNotByItsLabel() {
        send(new CommitOffsets(
                1,
                "own",
                CommitOffsets.Kind.SET,
                CommitOffsets.Committer.NOBODY,
                CommitOffsets.NO_TRANSACTION,
                List.of(new OffsetRange("own", UNKNOWN, 0, 1))));

        coordinator.last().ok(new ResolveNames.Result(List.of("another's")));

        assertThat(outcomes)
                .singleElement()
                .asString()
                .startsWith("NOT_PERMITTED")
                .doesNotContain("another's");
    }

    private void send(Request<?> request) {
        guard.call(request, outcomes::add, outcomes::add);
    }

    private static final class Held implements Endpoint {
        final List<Request<?>> requests = new ArrayList<>();
        private Reply<?> last;

        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            requests.add(request);
            last = reply;
        }

        @SuppressWarnings("unchecked")
        Reply<Object> last() {
            return (Reply<Object>) last;
        }
    }
}
