package io.braid.internal.compat.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The requests of both protocols for consumer groups, step by step. */
@Tag("conformance")
class RebalanceTest extends Scenario {
    private static final int JOIN = 9;
    private static final int SYNC = 5;

    @Test
    void aFollowerWaitsForTheLeadersAssignmentAndGetsItsBytes() throws Exception {
        create(1);
        Line leader = groupLine();
        Line follower = groupLine();
        String leaderId = joinAlone(leader, join("", "a", "b"));
        String followerId = follower.<JoinGroupResponseData>ask(join("", "b")).memberId();

        follower.send(join(followerId, "b"), JOIN);
        eventually().until(() -> heartbeat(leader, leaderId, 1) == Errors.REBALANCE_IN_PROGRESS);
        assertThat(commit(leader, leaderId, 1)).isEqualTo(Errors.NONE);
        JoinGroupResponseData led = leader.ask(join(leaderId, "a", "b"));
        JoinGroupResponseData followed = follower.receive();
        follower.send(sync(followerId, 2, "b"), SYNC);

        assertThat(List.of(led, followed))
                .allSatisfy(each -> assertThat(List.of(each.generationId(), each.protocolName(), each.leader()))
                        .containsExactly(2, "b", leaderId));
        assertThat(led.members())
                .hasSize(2)
                .allSatisfy(member -> assertThat(member.metadata()).isEqualTo("b".getBytes(UTF_8)));
        assertThat(followed.members()).isEmpty();
        assertThat(commit(leader, leaderId, 2)).isEqualTo(Errors.REBALANCE_IN_PROGRESS);
        assertThat(follower.hasAnswer()).isFalse();
        byte[] bytes = {0, -1, 7};
        SyncGroupRequestData assigning = sync(leaderId, 2, "b")
                .setAssignments(List.of(new SyncGroupRequestData.SyncGroupRequestAssignment()
                        .setMemberId(followerId)
                        .setAssignment(bytes)));
        assertThat(leader.<SyncGroupResponseData>ask(assigning).assignment()).isEmpty();
        assertThat(follower.<SyncGroupResponseData>receive().assignment()).isEqualTo(bytes);
    }

    @Test
    void strangersAndStaleMembersAreRefused() throws Exception {
        create(1);
        Line line = groupLine();
        assertThat(commit(line, "nobody", 1)).isEqualTo(Errors.ILLEGAL_GENERATION);
        assertThat(heartbeat(line, "nobody", 1)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        String id = joinAlone(line, join("", "a"));

        assertThat(heartbeat(line, id, 1)).isEqualTo(Errors.NONE);
        assertThat(heartbeat(line, id, 2)).isEqualTo(Errors.ILLEGAL_GENERATION);
        assertThat(commit(line, id, 0)).isEqualTo(Errors.ILLEGAL_GENERATION);
        assertThat(commit(line, "nobody", 1)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(joinError(line, join("nobody", "a"))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(joinError(line, join("", "b"))).isEqualTo(Errors.INCONSISTENT_GROUP_PROTOCOL);
        assertThat(joinError(line, join("", "a").setProtocolType("other")))
                .isEqualTo(Errors.INCONSISTENT_GROUP_PROTOCOL);
        assertThat(joinError(line, join("", "a").setSessionTimeoutMs(5999))).isEqualTo(Errors.INVALID_SESSION_TIMEOUT);
        assertThat(joinError(line, join("", "a").setGroupId(""))).isEqualTo(Errors.INVALID_GROUP_ID);
        assertThat(heartbeat(otherLine(coordinator(FindCoordinatorRequest.CoordinatorType.GROUP, group)), id, 1))
                .isEqualTo(Errors.NOT_COORDINATOR);
        assertThat(line.<LeaveGroupResponseData>ask(
                                new LeaveGroupRequestData().setGroupId(group).setMemberId(id), 1)
                        .errorCode())
                .isZero();
        assertThat(line.<LeaveGroupResponseData>ask(
                                new LeaveGroupRequestData().setGroupId(group).setMemberId(id), 1)
                        .errorCode())
                .isEqualTo(Errors.UNKNOWN_MEMBER_ID.code());
    }

    @Test
    void aMemberThatDoesNotJoinAgainInTimeIsLeftOut() throws Exception {
        Line line = groupLine();
        String late = joinAlone(line, join("", "a").setRebalanceTimeoutMs(1000));

        JoinGroupResponseData joined = line.ask(join("", "a").setRebalanceTimeoutMs(1000), 2);

        assertThat(joined.members()).extracting(member -> member.memberId()).containsExactly(joined.leader());
        assertThat(heartbeat(line, late, 1)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aStaticLeaderThatRestartsFencesItsFormerSelfAndNeedNotAssign() throws Exception {
        Line line = groupLine();
        JoinGroupRequestData join = join("", "a").setGroupInstanceId("one");
        String former = line.<JoinGroupResponseData>ask(join).memberId();
        line.ask(sync(former, 1, "a"));

        JoinGroupResponseData again = line.ask(join);

        assertThat(List.of(again.generationId(), again.leader(), again.skipAssignment()))
                .containsExactly(1, again.memberId(), true);
        assertThat(joinError(line, join.setMemberId(former))).isEqualTo(Errors.FENCED_INSTANCE_ID);
    }

    @Test
    void inTheNewerProtocolAPartitionIsGivenOnlyOnceItsHolderHasLetItGo() throws Exception {
        create(2);
        Line line = groupLine();
        ConsumerGroupHeartbeatResponseData one = beatUntil(line, line.ask(beat("one", 0)), 2);
        ConsumerGroupHeartbeatResponseData two = line.ask(beat("two", 0));
        assertThat(two.assignment().topicPartitions()).isEmpty();

        ConsumerGroupHeartbeatResponseData revoking = beatUntil(line, one, 1);
        assertThat(revoking.memberEpoch()).isEqualTo(one.memberEpoch());
        two = line.ask(beat("two", two.memberEpoch()));
        assertThat(two.assignment().topicPartitions()).isEmpty();
        ConsumerGroupHeartbeatResponseData released = line.ask(owning(revoking));

        assertThat(released.memberEpoch()).isGreaterThan(one.memberEpoch());
        assertThat(partitions(beatUntil(line, two, 1))).doesNotContainAnyElementsOf(partitions(revoking));
        assertThat(beatError(line, beat("one", 99))).isEqualTo(Errors.FENCED_MEMBER_EPOCH);
        assertThat(beatError(line, beat("nobody", 1))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(beatError(line, beat("new", 0).setServerAssignor("mine"))).isEqualTo(Errors.UNSUPPORTED_ASSIGNOR);
        assertThat(beatError(line, beat("new", 0).setSubscribedTopicRegex("(")))
                .isEqualTo(Errors.INVALID_REGULAR_EXPRESSION);
        assertThat(beatError(line, beat("new", 0).setRebalanceTimeoutMs(-1))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(beatError(line, beat("new", 0).setInstanceId("same"))).isEqualTo(Errors.NONE);
        assertThat(beatError(line, beat("newer", 0).setInstanceId("same"))).isEqualTo(Errors.UNRELEASED_INSTANCE_ID);
        assertThat(Requests.errorOf(line.ask(
                        Requests.commit(group, first, 0).setMemberId("one").setGenerationIdOrMemberEpoch(99), 9)))
                .isEqualTo(Errors.STALE_MEMBER_EPOCH);
    }

    private ConsumerGroupHeartbeatRequestData beat(String memberId, int epoch) {
        return new ConsumerGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setMemberEpoch(epoch)
                .setRebalanceTimeoutMs(60_000)
                .setSubscribedTopicNames(List.of(topic))
                .setTopicPartitions(List.of());
    }

    private ConsumerGroupHeartbeatRequestData owning(ConsumerGroupHeartbeatResponseData last) {
        return beat(last.memberId(), last.memberEpoch())
                .setTopicPartitions(last.assignment().topicPartitions().stream()
                        .map(each -> new ConsumerGroupHeartbeatRequestData.TopicPartitions()
                                .setTopicId(each.topicId())
                                .setPartitions(each.partitions()))
                        .toList());
    }

    private ConsumerGroupHeartbeatResponseData beatUntil(
            Line line, ConsumerGroupHeartbeatResponseData start, int share) {
        AtomicReference<ConsumerGroupHeartbeatResponseData> last = new AtomicReference<>(start);
        eventually().until(() -> {
            last.set(line.ask(owning(last.get())));
            return partitions(last.get()).size() == share;
        });
        return last.get();
    }

    private static List<Integer> partitions(ConsumerGroupHeartbeatResponseData response) {
        return response.assignment().topicPartitions().stream()
                .flatMap(each -> each.partitions().stream())
                .toList();
    }

    private static Errors beatError(Line line, ConsumerGroupHeartbeatRequestData request) throws IOException {
        return Errors.forCode(
                line.<ConsumerGroupHeartbeatResponseData>ask(request).errorCode());
    }

    private JoinGroupRequestData join(String memberId, String... protocols) {
        JoinGroupRequestData request = new JoinGroupRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setProtocolType("test")
                .setSessionTimeoutMs(60_000)
                .setRebalanceTimeoutMs(60_000);
        for (String name : protocols) {
            request.protocols()
                    .add(new JoinGroupRequestData.JoinGroupRequestProtocol()
                            .setName(name)
                            .setMetadata(name.getBytes(UTF_8)));
        }
        return request;
    }

    private String joinAlone(Line line, JoinGroupRequestData request) throws IOException {
        JoinGroupResponseData offer = line.ask(request);
        assertThat(offer.errorCode()).isEqualTo(Errors.MEMBER_ID_REQUIRED.code());
        JoinGroupResponseData joined = line.ask(request.setMemberId(offer.memberId()));
        assertThat(line.<SyncGroupResponseData>ask(sync(joined.memberId(), 1, joined.protocolName()))
                        .errorCode())
                .isZero();
        return joined.memberId();
    }

    private static Errors joinError(Line line, JoinGroupRequestData request) throws IOException {
        return Errors.forCode(line.<JoinGroupResponseData>ask(request).errorCode());
    }

    private SyncGroupRequestData sync(String memberId, int generation, String protocol) {
        return new SyncGroupRequestData()
                .setGroupId(group)
                .setMemberId(memberId)
                .setGenerationId(generation)
                .setProtocolType("test")
                .setProtocolName(protocol);
    }

    private Errors heartbeat(Line line, String memberId, int generation) throws IOException {
        return Errors.forCode(line.<HeartbeatResponseData>ask(new HeartbeatRequestData()
                        .setGroupId(group)
                        .setMemberId(memberId)
                        .setGenerationId(generation))
                .errorCode());
    }

    private Errors commit(Line line, String memberId, int generation) throws IOException {
        return Requests.errorOf(line.ask(
                Requests.commit(group, first, 0).setMemberId(memberId).setGenerationIdOrMemberEpoch(generation), 8));
    }
}
