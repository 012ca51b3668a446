package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final int NODES = 4;

    @Test
    void replayAndRestoreGiveTheSameStateAndOutcomes() throws IOException {
        Set<Class<?>> succeeded = new HashSet<>();
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            ClusterState replayed = withNodes();
            ClusterState restored = withNodes();
            for (int step = 0; step < 300; step++) {
                Command command = randomCommand(random, replayed);
                Object outcome = replayed.apply(command);
                Command decoded =
                        CommandBatch.decode(entryOf(command)).commands().get(0);
                assertThat(bytesOf(restored.apply(decoded))).as("seed %d", seed).isEqualTo(bytesOf(outcome));
                if (!(outcome instanceof Failure)) {
                    succeeded.add(command.getClass());
                }
                if (random.nextInt(10) == 0) {
                    restored = read(snapshotOf(restored));
                    assertThat(snapshotOf(restored)).as("seed %d", seed).isEqualTo(snapshotOf(replayed));
                    assertThat(derived(restored)).as("seed %d", seed).isEqualTo(derived(replayed));
                }
            }
        }
        assertThat(succeeded).containsAll(CommandBatch.TYPES);
    }

    @Test
    void damagedOrCutOffBytesAreRefused() throws IOException {
        Random random = new Random(1);
        ClusterState state = withNodes();
        IntStream.range(0, 100).forEach(step -> state.apply(randomCommand(random, state)));
        byte[] snapshot = snapshotOf(state);
        for (int i = 0; i < 200; i++) {
            byte[] flipped = flip(snapshot, random);
            byte[] cut = Arrays.copyOf(snapshot, random.nextInt(snapshot.length));
            byte[] entry = flip(entryOf(randomCommand(random, state)), random);
            assertThatThrownBy(() -> read(flipped)).isInstanceOf(MalformedException.class);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(MalformedException.class);
            assertThatThrownBy(() -> CommandBatch.decode(entry)).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void aLaterReleasesOptionalSectionsAreSkippedAndTheRestIsRefused() throws IOException {
        assertThat(read(laterSnapshot(1, false)).counters.lastProducerId).isEqualTo(7);
        assertThatThrownBy(() -> read(laterSnapshot(1, true))).hasMessageContaining("tag 99");
        assertThatThrownBy(() -> read(laterSnapshot(2, false))).hasMessageContaining("feature level 2");

        ByteBuf entry = Unpooled.buffer();
        addSection(entry, 0, true, new CommandBatch.Header(new Format(1, 2), 0));
        assertThatThrownBy(() -> CommandBatch.decode(ByteBufUtil.getBytes(entry)))
                .hasMessageContaining("feature level 2");
    }

    @Test
    void theTableOfRecentRequestsIsBounded() {
        ClusterState state = new ClusterState();
        for (int i = 0; i <= RecentRequests.CAPACITY; i++) {
            state.apply(new Command.RemoveStreams(new DeleteStreams(i, List.of("s"))));
        }
        assertThat(state.recentRequests.rows().size()).isEqualTo(RecentRequests.CAPACITY);
        assertThat(state.recentRequests.rows().iterator().next().key().requestId())
                .isEqualTo(1);
    }

    private static Command randomCommand(Random random, ClusterState state) {
        List<Log> logs = List.copyOf(state.logs.all());
        List<String> names = random.ints(random.nextInt(1, 3), 0, 12)
                .distinct()
                .mapToObj(i -> "s" + i)
                .toList();
        int kind = random.nextInt(logs.isEmpty() ? 5 : 9);
        if (kind == 0) {
            List<Role> roles =
                    random.nextInt(5) == 0 ? List.of(Role.values()[random.nextInt(3)]) : Requests.BROKER_AND_BACKUP;
            return new Command.RegisterNode(
                    Requests.register(random.nextInt(NODES + 2), random.nextInt(3), "", roles, 2));
        } else if (kind == 1) {
            return new Command.AllocateProducerId();
        } else if (kind == 2) {
            return new Command.RemoveStreams(new DeleteStreams(random.nextInt(30), names));
        } else if (kind < 5) {
            StreamSpec spec = Requests.spec(random.nextInt(2, 6), random.nextInt(1, 3), random.nextInt(3));
            int places = names.size() * (spec.virtualLogs() == 0 ? spec.lanes() : spec.virtualLogs());
            return new Command.AddStreams(
                    new CreateStreams(random.nextInt(30), names, spec),
                    random.ints(places, 0, NODES).toArray(),
                    random.ints(spec.virtualLogs() == 0 ? places : 0, 0, 2).toArray());
        }
        Log log = logs.get(random.nextInt(logs.size()));
        int epoch = log.epoch - (random.nextInt(10) == 0 ? 1 : 0);
        long segmentId =
                log.chain.isEmpty() ? 0 : List.copyOf(log.chain.keySet()).get(random.nextInt(log.chain.size()));
        if (kind == 5) {
            return new Command.Checkpoint(new CommitCheckpoint(
                    log.id,
                    epoch,
                    new LogPosition(segmentId, random.nextInt(3)),
                    random.nextLong(log.lanes.version + 1)));
        }
        List<AdvanceLog.Seal> seals =
                segmentId == 0 ? List.of() : List.of(new AdvanceLog.Seal(segmentId, random.nextInt(3)));
        Command.Placement placement =
                new Command.Placement(random.ints(0, NODES).distinct().limit(2).toArray());
        return new Command.Advance(
                new AdvanceLog(log.id, epoch, seals, segmentId, 2, new int[0]), List.of(placement, placement));
    }

    /** What a snapshot does not store, and a restore has to work out. */
    private static List<Object> derived(ClusterState state) {
        List<Object> derived = new ArrayList<>();
        state.nodes
                .all()
                .forEach(node -> derived.add(
                        List.of(node.replicas, node.openReplicas, node.logs.keySet(), node.sharedLogs.keySet())));
        state.logs
                .all()
                .forEach(log ->
                        derived.add(List.of(log.openSegments, log.lanes.count, bytesOf(log.lanes.pageAfter(0)))));
        return derived;
    }

    private static ClusterState withNodes() {
        ClusterState state = new ClusterState();
        IntStream.range(0, NODES).forEach(nodeId -> state.nodes.register(Requests.register(nodeId, 1)));
        return state;
    }

    private static byte[] laterSnapshot(int featureLevel, boolean mandatory) {
        ByteBuf out = Unpooled.buffer();
        addSection(out, 1, true, new Snapshot.Header(new Format(1, featureLevel), 7, 0, 0, 0, 0));
        addSection(out, 99, mandatory, Done.DONE);
        addSection(out, 8, true, new Snapshot.End(2));
        return ByteBufUtil.getBytes(out);
    }

    private static void addSection(ByteBuf out, int tag, boolean mandatory, Object record) {
        Sections.write(out, tag, mandatory, bytesOf(record));
    }

    private static byte[] flip(byte[] bytes, Random random) {
        byte[] flipped = bytes.clone();
        flipped[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
        return flipped;
    }

    private static byte[] entryOf(Command command) {
        return ByteBufUtil.getBytes(CommandBatch.header(1).writeBytes(CommandBatch.section(command)));
    }

    private static ByteBuf bytesOf(Object record) {
        ByteBuf bytes = Unpooled.buffer();
        Wire.write(bytes, record);
        return bytes;
    }

    private static byte[] snapshotOf(ClusterState state) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Snapshot.write(state, out);
        return out.toByteArray();
    }

    private static ClusterState read(byte[] snapshot) throws IOException {
        return Snapshot.read(new ByteArrayInputStream(snapshot));
    }
}
