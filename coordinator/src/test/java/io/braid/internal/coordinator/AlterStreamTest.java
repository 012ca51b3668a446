package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.delete;
import static io.braid.internal.coordinator.Requests.lookup;
import static io.braid.internal.coordinator.Requests.names;
import static io.braid.internal.coordinator.Requests.spec;
import static io.braid.internal.protocol.message.AlterStream.KEEP;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.sim.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlterStreamTest {
    private final SimGroup group = new SimGroup(1, 1).registerIn("", "", "");

    @Test
    void streamsWithARetentionGetOtherLogsAndEachLaneAShare() {
        group.ask(create(spec(3, 0, 0), "for-ever"));
        group.ask(create(kept(3, 60_000, 0), "by-age"));
        group.ask(create(kept(3, 0, 100), "by-size"));

        assertThat(group.logsOf("by-age")).containsExactlyInAnyOrder(group.logsOf("by-size"));
        assertThat(group.logsOf("by-age")).doesNotContain(group.logsOf("for-ever"));
        assertThat(lanesOf(group.logsOf("by-age")[0]).listed())
                .extracting(ListLanes.Listed::terms)
                .containsExactly(
                        new ListLanes.Terms(100, 60_000, 0, false, false, false, 0),
                        new ListLanes.Terms(100, 0, 34, false, false, false, 0));
    }

    @Test
    void aRetentionOutOfRangeIsRefusedWithItsLimits() {
        group.ask(create("s"));

        assertThat(group.refusal(create(kept(1, -1, 0), "t"), ErrorCode.INVALID_CONFIG))
                .contains("retention in milliseconds", "from 0 to 3153600000000");
        assertThat(group.refusal(new AlterStream("s", 1, KEEP, KEEP, Long.MAX_VALUE, false), ErrorCode.INVALID_CONFIG))
                .contains("retention in bytes");
    }

    @Test
    void takenNamesCanBePassedOverAndTheRestAreStillSpread() {
        group.ask(create("a", "b", "c"));
        List<String> names = List.of("x", "a", "b", "y", "c", "z");

        assertThat(group.ask(new CreateStreams(-1, names, spec(1, 0, 0), true)).firstStreamId())
                .isEqualTo(4);
        group.ask(new CreateStreams(-2, names, spec(1, 0, 0), true));
        assertThat(group.ask(new ListStreams("", "", 10)).streams())
                .extracting(StreamEntry::streamId)
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(group.brokersOf(List.of("x", "y", "z"))).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void newLanesGoToTheEmptiestBrokersAndHaveSpans() {
        group.ask(create("s"));
        AlterStream grow = new AlterStream("s", 1, 3, KEEP, KEEP, false);

        assertThat(group.ask(grow).spec().streamlets()).isEqualTo(3);
        long version = group.ask(lookup("s")).version();
        group.ask(grow);
        assertThat(group.ask(lookup("s")).version()).isEqualTo(version);
        assertThat(group.brokersOf(List.of("s"))).containsExactly(0, 1, 2);
        assertThat(lanesOf(1).spans()).isEmpty();
        assertThat(lanesOf(3).spans())
                .singleElement()
                .usingRecursiveComparison()
                .isEqualTo(new ListLanes.Span(LaneId.of(1, 2), 0, ListLanes.Span.OPEN, new int[0], 0, 0));
    }

    @Test
    void aStreamWithItsOwnLogsGrowsWithinThem() {
        group.ask(create(spec(2, 0, 2), "s"));
        group.ask(new AlterStream("s", 1, 5, KEEP, KEEP, false));
        assertThat(group.logsOf("s")).containsExactly(1, 2, 1, 2, 1);

        group.ask(delete("s"));
        assertThat(group.status().logs()).isZero();
    }

    @Test
    void newTermsReachEveryLaneAndWakeItsBroker() {
        group.ask(create("s"));
        group.ask(new AlterStream("s", 1, 2, KEEP, KEEP, false));
        long version = group.ask(lookup("s")).version();
        Outcome<WatchLogs.Result> watch =
                group.send(new WatchLogs(1, 1, group.watch(1).version(), 60_000));

        assertThat(group.ask(new AlterStream("s", 1, KEEP, 5, 10, true)).sealed())
                .isTrue();
        assertThat(watch.response().logs().get(0).lanesVersion()).isGreaterThan(version);
        for (int logId : group.logsOf("s")) {
            assertThat(group.ask(new ListLanes(logId, 1, version)).listed())
                    .extracting(ListLanes.Listed::terms)
                    .containsExactly(new ListLanes.Terms(Limits.DEFAULT_MAX_RECORD_BYTES, 5, 5, true, false, false, 0));
        }
        assertThat(group.ask(new AlterStream("s", 1, KEEP, 0, KEEP, false)).sealed())
                .isTrue();
    }

    @Test
    void addingStreamletsNeverShrinksALanesShareUnasked() {
        SimGroup sized = SimGroup.withNodes(3);
        long id = sized.ask(Requests.create("sized")).firstStreamId();
        int keep = AlterStream.KEEP;
        sized.ask(new AlterStream("sized", id, keep, keep, 1000, false));

        sized.refusal(new AlterStream("sized", id, 4, keep, keep, false), ErrorCode.INVALID_CONFIG);
        assertThat(sized.ask(new AlterStream("sized", id, 4, keep, 4000, false))
                        .spec()
                        .streamlets())
                .isEqualTo(4);
    }

    @Test
    void whatAStreamCannotBecomeIsRefused() {
        group.ask(create(spec(2, 0, 0), "s"));
        group.ask(create(new StreamSpec(1, 2, 0, Durability.REPLICATED, 0, 100, 0), "wide"));
        group.ask(new AlterStream("s", 1, KEEP, KEEP, KEEP, true));

        group.refusal(new AlterStream("s", 2, 3, KEEP, KEEP, false), ErrorCode.UNKNOWN_STREAM);
        group.refusal(new AlterStream("s", 1, 3, KEEP, KEEP, false), ErrorCode.SEALED);
        assertThat(group.refusal(new AlterStream("s", 1, 1, KEEP, KEEP, false), ErrorCode.INVALID_CONFIG))
                .contains("can only rise");
        assertThat(group.refusal(new AlterStream("wide", 2, 2, KEEP, KEEP, false), ErrorCode.INVALID_CONFIG))
                .contains("2 active groups");
        group.refusal(new AlterStream("wide", 2, Integer.MAX_VALUE, KEEP, KEEP, false), ErrorCode.INVALID_CONFIG);
    }

    private ListLanes.Result lanesOf(int logId) {
        return group.ask(new ListLanes(logId, 1, 0));
    }

    private static StreamSpec kept(int lanes, long millis, long bytes) {
        return new StreamSpec(lanes, 1, 0, Durability.REPLICATED, 0, 100, 0).withRetention(millis, bytes);
    }
}
