package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.delete;
import static io.braid.internal.coordinator.Requests.lookup;
import static io.braid.internal.coordinator.Requests.names;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.sim.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
    private final SimGroup group = SimGroup.withNodes(4);

    @Test
    void noStreamIsCreatedWithFewerReplicasJustBecauseBackupsAreLate() {
        SimGroup forming = new SimGroup(1, 1);
        forming.join(Requests.register(0, 4, 1L << 30));
        forming.join(Requests.register(1, 4, 1L << 30));
        CreateStreams create = Requests.create(Requests.spec(1, 0, 0), "s");
        assertThat(forming.refusal(create, ErrorCode.UNAVAILABLE)).contains("Only 2 of 4 backups");
        forming.join(Requests.register(2, 4, 1L << 30));
        assertThat(forming.ask(create).spec().replicas()).isEqualTo(3);
    }

    @Test
    void lanesAreLimitedByTheBrokersHeaps() {
        SimGroup small = new SimGroup(1, 1);
        small.join(Requests.register(0, 1, 1L << 20));
        small.ask(Requests.create(Requests.spec(2048, 1, 0), "fits"));
        assertThat(small.refusal(Requests.create(Requests.spec(1, 1, 0), "s"), ErrorCode.LIMIT_EXCEEDED))
                .contains("2048 lanes", "larger heaps");
    }

    @Test
    void streamsWaitForEveryVoterABrokerAndABackup() {
        SimGroup forming = new SimGroup(1, 3);
        CreateStreams request = create("s");
        forming.join(register(0, 1, "", List.of(Role.BROKER), 1));
        forming.join(register(1, 1, "", List.of(Role.COORDINATOR), 0));
        assertThat(forming.refusal(request, ErrorCode.UNAVAILABLE)).contains("Node 2", "No backup");

        forming.join(register(2, 1, "", List.of(Role.BACKUP), 0));
        assertThat(forming.ask(request).spec().replicas()).isEqualTo(1);
    }

    @Test
    void replicasDefaultToThreeAndCannotExceedTheBackups() {
        assertThat(group.ask(create("s")).spec().replicas()).isEqualTo(3);
        assertThat(group.refusal(create(spec(1, 5, 0), "t"), ErrorCode.NOT_ENOUGH_BACKUPS))
                .contains("5", "4");
    }

    @Test
    void minReplicasDefaultsToTwoAndCannotExceedTheReplicas() {
        assertThat(group.ask(create("s")).spec().minReplicas()).isEqualTo(2);
        assertThat(group.ask(create(spec(1, 1, 0), "t")).spec().minReplicas()).isEqualTo(1);
        for (int minReplicas : new int[] {-1, 4}) {
            StreamSpec spec = new StreamSpec(1, 1, 0, Durability.FSYNC, 0, 1, minReplicas);
            assertThat(group.refusal(create(spec, "u"), ErrorCode.INVALID_CONFIG))
                    .contains("minimum number of replicas");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1, 1, 0, 1, streamlets",
        "65536, 65536, 1, 0, 1, streamlets",
        "1, -1, 1, 0, 1, active groups",
        "4096, 5, 1, 0, 1, lanes",
        "1, 1, 6, 0, 1, replicas",
        "1, 1, -1, 0, 1, replicas",
        "2, 1, 1, 3, 1, virtual logs",
        "1, 1, 1, 0, 0, record limit",
        "1, 1, 1, 0, 33554433, record limit"
    })
    void aBadSpecIsRefusedByName(int streamlets, int groups, int replicas, int logs, int recordBytes, String named) {
        StreamSpec spec = new StreamSpec(streamlets, groups, replicas, Durability.FSYNC, logs, recordBytes, 0);
        assertThat(group.refusal(create(spec, "s"), ErrorCode.INVALID_CONFIG)).contains(named);
    }

    @Test
    void aRefusedRequestChangesNothing() {
        group.ask(create("a"));
        group.refusal(create("b", "a"), ErrorCode.STREAM_EXISTS);
        group.refusal(create("b", "b"), ErrorCode.INVALID_NAME);
        group.refusal(create("b", "../c"), ErrorCode.INVALID_NAME);
        group.refusal(create(), ErrorCode.INVALID_REQUEST);
        group.refusal(create(spec(1, 0, 0), names("n", 10_001)), ErrorCode.LIMIT_EXCEEDED);
        group.refusal(create(spec(10_000, 0, 0), names("n", 21)), ErrorCode.LIMIT_EXCEEDED);
        group.refusal(delete("a", "b"), ErrorCode.UNKNOWN_STREAM);

        assertThat(list("", "", 10)).containsExactly("a");
    }

    @Test
    void theLargestRequestFitsOneEntry() {
        List<String> names = names("n".repeat(Limits.MAX_NAME_LENGTH - 4), Limits.MAX_NAMES_PER_REQUEST);
        assertThat(group.ask(create(spec(20, 0, 0), names)).firstStreamId()).isEqualTo(1);
    }

    @Test
    void aRetryGetsTheFirstOutcome() {
        CreateStreams created = create("a", "b");
        CreateStreams refused = create("a");
        DeleteStreams deleted = delete("a");
        Outcome<CreateStreams.Result> concurrent = group.send(created);
        CreateStreams.Result first = group.ask(created);
        group.refusal(refused, ErrorCode.STREAM_EXISTS);
        group.ask(deleted);

        assertThat(concurrent.response()).isEqualTo(first);
        assertThat(group.ask(created)).isEqualTo(first);
        group.refusal(refused, ErrorCode.STREAM_EXISTS);
        assertThat(group.ask(create("a")).firstStreamId()).isEqualTo(3);
        group.ask(deleted);
        assertThat(list("", "", 10)).containsExactly("a", "b");
    }

    @Test
    void listingsPageThroughAPrefix() {
        group.ask(create("a", "b", "b1", "b2", "c"));

        assertThat(list("b", "", 2)).containsExactly("b", "b1", "more");
        assertThat(list("b", "b", 2)).containsExactly("b1", "b2");
        assertThat(list("b", "bz", 2)).isEmpty();
        group.refusal(new ListStreams("", "", 0), ErrorCode.INVALID_REQUEST);
    }

    @Test
    void aLookupOfManyLanesIsAnsweredInParts() {
        group.ask(create(spec(Limits.MAX_LANES_PER_STREAM, 0, 0), "wide"));
        List<String> names = new ArrayList<>(Collections.nCopies(20, "wide"));
        names.add(0, "unknown");
        LookupStreams.Result result = group.ask(new LookupStreams(names));

        assertThat(result.answered()).isEqualTo(14);
        assertThat(result.streams()).hasSize(13);
        assertThat(result.logs()).hasSize(8);
        assertThat(result.nodes()).hasSize(4);
    }

    @Test
    void lanesShareLogsOnlyWithinTheirClass() {
        group.ask(create(spec(16, 3, 0), "a", "b"));
        group.ask(create(spec(8, 2, 0), "c"));

        assertThat(group.logsOf("a"))
                .containsExactlyInAnyOrder(group.logsOf("b"))
                .containsOnly(1, 2, 3, 4, 5, 6, 7, 8);
        assertThat(group.logsOf("c")).doesNotHaveDuplicates().doesNotContain(group.logsOf("a"));
    }

    @Test
    void concurrentRequestsSpreadEvenly() {
        List<String> names = names("s", 16);
        names.stream().map(name -> group.send(create(name))).toList().forEach(outcome -> outcome.in(group.simulator));

        assertThat(names.stream()
                        .collect(Collectors.groupingBy(name -> group.logsOf(name)[0], Collectors.counting()))
                        .values())
                .hasSize(8)
                .containsOnly(2L);
    }

    @Test
    void lanesAvoidBrokersThatAreDownAndAStreamStillSpreadsAfterwards() {
        group.crash(0, 2, 3);
        group.ask(create(spec(50, 0, 0), "a"));
        assertThat(group.brokersOf(List.of("a"))).containsOnly(1);

        List.of(0, 2, 3).forEach(nodeId -> group.join(register(nodeId, 2)));
        group.ask(create(spec(4, 0, 0), "b"));
        group.ask(create(spec(1, 0, 0), names("c", 9)));
        assertThat(group.brokersOf(List.of("b"))).containsExactlyInAnyOrder(0, 1, 2, 3);
        assertThat(group.brokersOf(names("c", 9))).containsOnly(0, 2, 3);
    }

    @Test
    void aStreamsOwnLogsGoWithItAndTheirIdsAreNotReused() {
        group.ask(create(spec(8, 0, 4), "s"));
        assertThat(group.logsOf("s")).containsExactly(1, 2, 3, 4, 1, 2, 3, 4);
        assertThat(group.brokersOf(List.of("s"))).containsOnly(0, 1, 2, 3);

        group.ask(delete("s"));
        assertThat(group.ask(lookup("s")).streams()).isEmpty();
        group.refusal(new DescribeLog(1, 1), ErrorCode.FENCED);
        group.ask(create(spec(1, 0, 1), "s"));
        assertThat(group.logsOf("s")).containsExactly(5);
    }

    @Test
    void aBrokersLogsAreLimitedEvenForConcurrentRequests() {
        group.ask(create(spec(4000, 0, 4000), "a"));
        Outcome<CreateStreams.Result> fits = group.send(create(spec(96, 0, 96), "b"));

        assertThat(group.refusal(create("c"), ErrorCode.LIMIT_EXCEEDED)).contains("1024");
        assertThat(fits.response().firstStreamId()).isEqualTo(2);
        group.refusal(create("c"), ErrorCode.LIMIT_EXCEEDED);
    }

    private List<String> list(String prefix, String after, int limit) {
        ListStreams.Result page = group.ask(new ListStreams(prefix, after, limit));
        return Stream.concat(
                        page.streams().stream().map(StreamEntry::name),
                        Stream.of("more").filter(more -> page.more()))
                .toList();
    }
}
