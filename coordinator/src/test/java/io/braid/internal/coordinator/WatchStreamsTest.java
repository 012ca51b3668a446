package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.names;
import static io.braid.internal.coordinator.Requests.spec;
import static io.braid.internal.protocol.message.AlterStream.KEEP;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.sim.Outcome;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchStreamsTest {
    private final SimGroup group = SimGroup.withNodes(1);

    @Test
    void aWatchWaitsForAStreamThatMatches() {
        group.ask(create("a.old"));
        long version = group.ask(new ListStreams("a.", "", 1)).version();
        Outcome<WatchStreams.Result> any = group.send(new WatchStreams("a.", version, false, 60_000));
        Outcome<WatchStreams.Result> altered = group.send(new WatchStreams("a.", version, true, 60_000));

        group.ask(create("b.other"));
        assertThat(any.isDone()).isFalse();
        group.ask(create("a.new"));
        assertThat(any.response().streams()).extracting(StreamEntry::name).containsExactly("a.new");
        assertThat(altered.isDone()).isFalse();
        StreamEntry entry = group.ask(new AlterStream("a.old", 1, 2, KEEP, KEEP, false));
        assertThat(altered.response().streams()).containsExactly(entry);
        assertThat(group.ask(new WatchStreams("", altered.response().version(), false, 0))
                        .streams())
                .isEmpty();
    }

    @Test
    void aWatchThatRunsOutKeepsItsVersionAndWritesNoEntry() {
        group.runSeconds(1);
        int entries = group.consensus.entries();
        WatchStreams.Result result = group.ask(new WatchStreams("", 99, false, 5000));

        assertThat(result).isEqualTo(new WatchStreams.Result(99, false, List.of()));
        assertThat(group.consensus.entries()).isEqualTo(entries);
    }

    @Test
    void aPageLooksAtABoundedNumberOfStreamsAndEveryWatchGetsItsTurn() {
        List<Outcome<WatchStreams.Result>> watches = IntStream.range(0, 20)
                .mapToObj(i -> group.send(new WatchStreams("s9999", 0, false, 60_000)))
                .toList();
        group.ask(create(spec(1, 0, 0), names("s", StreamWatches.PAGE_STREAMS)));
        assertThat(watches.get(19).isDone()).isFalse();
        watches.forEach(watch ->
                assertThat(watch.in(group.simulator).response().streams()).hasSize(1));

        group.ask(create("last"));
        WatchStreams.Result first = group.ask(new WatchStreams("last", 0, false, 60_000));
        assertThat(first.streams()).isEmpty();
        assertThat(first.more()).isTrue();
        assertThat(group.ask(new WatchStreams("last", first.version(), false, 0))
                        .streams())
                .hasSize(1);
    }

    @Test
    void watchesAreLimited() {
        WatchStreams watch = new WatchStreams("", 0, false, 60_000);
        IntStream.range(0, StreamWatches.MAX_WATCHES).forEach(i -> group.send(watch));

        assertThat(group.refusal(watch, ErrorCode.UNAVAILABLE)).contains("too many watches");
    }
}
