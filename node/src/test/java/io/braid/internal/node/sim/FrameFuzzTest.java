package io.braid.internal.node.sim;

import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.message.MessageType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * An input is a byte that picks the cluster, and then {@link FuzzSession steps} with a mark between them. A fault on
 * any core ends the simulation, as it would end the node. The only refusal is to hang up on garbled bytes.
 */
class FrameFuzzTest extends FuzzTarget {
    /** Unlike a length, a mark keeps the other steps as they are when one grows. */
    private static final byte[] MARK = {(byte) 0xA5, 0x5A};

    private static final int THREE_BROKERS = 7;
    private static final int MOST_STEPS = 40;
    private static final int SEED_STEP_BYTES = 48;
    private static final int SHARED_INDEX = 7;
    private static final int BYTES_PER_STEP = 256 << 10;
    private static final int BYTES_PER_LANE = 4096;

    /** A cluster's start costs as much as dozens of steps, so more follow, which the input's hash picks. */
    private static final int DRAWN_STEPS = 120;

    private final List<ApiVersionsResponseData.ApiVersion> apis = offeredApis();

    FrameFuzzTest() {
        super(5);
    }

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> all = new ArrayList<>();
        FuzzNativeRequests.TYPES.forEach(type -> all.add(step(type)));
        apis.forEach(api -> all.add(step(ApiKeys.forId(api.apiKey()))));
        List<byte[]> seeds = new ArrayList<>();
        for (int first = 0; first < all.size(); first += 6) {
            seeds.add(input(0, all.subList(first, Math.min(all.size(), first + 6))));
        }
        List<byte[]> upkeep = List.of(
                step(FuzzSession.Step.FILL, 0),
                step(MessageType.CHANGE_NODE),
                step(MessageType.REBALANCE),
                step(ApiKeys.PRODUCE),
                step(ApiKeys.FETCH),
                step(MessageType.FETCH),
                step(MessageType.TRIM_LANES));
        seeds.add(input(THREE_BROKERS, upkeep));
        seeds.add(input(0, List.of(step(FuzzSession.Step.GARBLED_NATIVE, 1), step(FuzzSession.Step.GARBLED_KAFKA, 0))));
        byte[] joinShared = step(MessageType.JOIN_CONSUMER_GROUP);
        joinShared[SHARED_INDEX] = 1;
        byte[] beat = step(MessageType.MEMBER_HEARTBEAT);
        seeds.add(input(
                0, List.of(joinShared, beat, beat, beat, step(MessageType.COMMIT_OFFSETS), joinShared, beat, beat)));
        seeds.add(steps(
                MessageType.JOIN_CONSUMER_GROUP,
                MessageType.MEMBER_HEARTBEAT,
                MessageType.MEMBER_HEARTBEAT,
                MessageType.JOIN_CONSUMER_GROUP,
                MessageType.MEMBER_HEARTBEAT,
                MessageType.MEMBER_HEARTBEAT,
                MessageType.MEMBER_HEARTBEAT,
                MessageType.COMMIT_OFFSETS,
                MessageType.DESCRIBE_CONSUMER_GROUP,
                MessageType.LEAVE_CONSUMER_GROUP));
        seeds.add(steps(
                MessageType.NEW_PRODUCER,
                MessageType.CLAIM_TRANSACTIONAL_ID,
                MessageType.PRODUCE,
                MessageType.COMMIT_OFFSETS,
                MessageType.END_TRANSACTION,
                MessageType.DECIDE_PREPARED,
                MessageType.FETCH));
        seeds.add(steps(
                ApiKeys.JOIN_GROUP,
                ApiKeys.JOIN_GROUP,
                ApiKeys.SYNC_GROUP,
                ApiKeys.HEARTBEAT,
                ApiKeys.OFFSET_COMMIT,
                ApiKeys.OFFSET_DELETE,
                ApiKeys.DESCRIBE_GROUPS,
                ApiKeys.LEAVE_GROUP));
        seeds.add(steps(
                ApiKeys.CONSUMER_GROUP_HEARTBEAT,
                ApiKeys.CONSUMER_GROUP_HEARTBEAT,
                ApiKeys.OFFSET_COMMIT,
                ApiKeys.OFFSET_FETCH,
                ApiKeys.CONSUMER_GROUP_DESCRIBE,
                ApiKeys.DELETE_GROUPS));
        seeds.add(steps(
                ApiKeys.INIT_PRODUCER_ID,
                ApiKeys.ADD_PARTITIONS_TO_TXN,
                ApiKeys.PRODUCE,
                ApiKeys.ADD_OFFSETS_TO_TXN,
                ApiKeys.TXN_OFFSET_COMMIT,
                ApiKeys.DESCRIBE_TRANSACTIONS,
                ApiKeys.END_TXN,
                ApiKeys.FETCH));
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) {
        FuzzSession session = new FuzzSession(new Choices(input).rarely() ? 3 : 1, apis);
        List<byte[]> steps = split(input);
        steps.forEach(step -> take(session, step));
        boolean accepted = !session.wasHungUpOn();
        Random random = new Random(Arrays.hashCode(input));
        for (int i = 0; i < (isQuick() ? 5 : DRAWN_STEPS); i++) {
            take(session, draw(steps, random));
        }
        session.finish(random.nextInt(4) == 0);
        // A frame that has begun may take 2 MiB before its bytes come.
        allow((16 << 20) + 2048 * session.cluster.simulator.events() + (2L << 20) * session.roughSockets.size());
        // The simulated sockets and disks copy a byte many times.
        allow(64 * session.sentBytes);
        return accepted;
    }

    private void take(FuzzSession session, byte[] step) {
        session.take(new Choices(step));
        allow(BYTES_PER_STEP + BYTES_PER_LANE * session.mostLanes);
    }

    private static List<byte[]> split(byte[] input) {
        List<byte[]> steps = new ArrayList<>();
        for (int start = 1, end = 1; start < input.length && steps.size() < MOST_STEPS; end++) {
            if (end == input.length || (end + 1 < input.length && input[end] == MARK[0] && input[end + 1] == MARK[1])) {
                steps.add(Arrays.copyOfRange(input, start, end));
                start = ++end + 1;
            }
        }
        return steps;
    }

    /** Mostly a variation of one of the input's steps, which are likely to have to do with each other. */
    private static byte[] draw(List<byte[]> steps, Random random) {
        boolean fresh = steps.isEmpty() || random.nextInt(3) == 0;
        byte[] step = Arrays.copyOf(fresh ? new byte[0] : steps.get(random.nextInt(steps.size())), 2 * SEED_STEP_BYTES);
        int spacing = 2 << random.nextInt(4);
        for (int i = fresh ? 0 : 2; i < step.length; i++) {
            if (i < 2 || random.nextInt(spacing) == 0) {
                step[i] = (byte) random.nextInt();
            }
        }
        return step;
    }

    private static List<ApiVersionsResponseData.ApiVersion> offeredApis() {
        SimCluster cluster = SimCluster.start(layout -> layout.brokers = 1);
        CompletableFuture<ApiVersionsResponseData> answer = new CompletableFuture<>();
        new SimKafkaClient(cluster)
                .<ApiVersionsResponseData>ask(0, new ApiVersionsRequestData(), 0, answer::complete, () -> {});
        return List.copyOf(cluster.await("the versions", answer).apiKeys());
    }

    private byte[] steps(MessageType... types) {
        return input(0, Stream.of(types).map(FrameFuzzTest::step).toList());
    }

    private byte[] steps(ApiKeys... keys) {
        return input(0, Stream.of(keys).map(this::step).toList());
    }

    private static byte[] step(MessageType type) {
        return step(FuzzSession.Step.NATIVE, FuzzNativeRequests.TYPES.indexOf(type));
    }

    private byte[] step(ApiKeys key) {
        return step(
                FuzzSession.Step.KAFKA,
                apis.stream().map(api -> api.apiKey()).toList().indexOf(key.id));
    }

    private static byte[] step(FuzzSession.Step step, int type) {
        return Arrays.copyOf(new byte[] {(byte) FuzzSession.STEPS.indexOf(step), (byte) type}, SEED_STEP_BYTES);
    }

    private static byte[] input(int cluster, List<byte[]> steps) {
        ByteBuf input = Unpooled.buffer().writeByte(cluster);
        steps.forEach(step -> input.writeBytes(step).writeBytes(MARK));
        return ByteBufUtil.getBytes(input);
    }
}
