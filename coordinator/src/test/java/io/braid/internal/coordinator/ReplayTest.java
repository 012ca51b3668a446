package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Failure;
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
    @Test
    void replayAndRestoreGiveTheSameStateAndOutcomes() throws IOException {
        Set<Class<?>> effective = new HashSet<>();
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            ClusterState replayed = withNodes();
            ClusterState restored = withNodes();
            for (int step = 0; step < 620; step++) {
                Command command = new RandomCommands(random, replayed).next();
                byte[] before = snapshotOf(replayed);
                Object outcome = replayed.apply(command);
                Command decoded =
                        CommandBatch.decode(entryOf(command)).commands().get(0);
                assertThat(bytesOf(restored.apply(decoded))).as("seed %d", seed).isEqualTo(bytesOf(outcome));
                if (!Arrays.equals(before, snapshotOf(replayed))) {
                    effective.add(command.getClass());
                    // The refusal of one of these is remembered for its retries.
                    if (!(command instanceof Command.AddStreams || command instanceof Command.RemoveStreams)) {
                        assertThat(outcome).as("seed %d", seed).isNotInstanceOf(Failure.class);
                    }
                }
                if (random.nextInt(10) == 0) {
                    restored = read(snapshotOf(restored));
                    assertThat(snapshotOf(restored)).as("seed %d", seed).isEqualTo(snapshotOf(replayed));
                    assertThat(fieldsOf(restored)).as("seed %d", seed).isEqualTo(fieldsOf(replayed));
                }
            }
        }
        assertThat(effective).containsAll(CommandBatch.TYPES);
    }

    @Test
    void damagedOrCutOffBytesAreRefused() throws IOException {
        Random random = new Random(1);
        ClusterState state = withNodes();
        RandomCommands commands = new RandomCommands(random, state);
        IntStream.range(0, 100).forEach(step -> state.apply(commands.next()));
        byte[] snapshot = snapshotOf(state);
        for (int i = 0; i < 200; i++) {
            byte[] flipped = flip(snapshot, random);
            byte[] cut = Arrays.copyOf(snapshot, random.nextInt(snapshot.length));
            byte[] entry = flip(entryOf(commands.next()), random);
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

    /** Every field, read directly, so that one that a snapshot leaves out or a restore has to work out is compared. */
    private static List<Object> fieldsOf(ClusterState state) {
        List<Object> fields = new ArrayList<>();
        for (Node node : state.nodes.all()) {
            fields.add(List.of(
                    node.registration, node.watchVersion, node.down, node.leaving, node.diskFailing, node.watermarks));
            fields.add(List.of(node.diskFull, node.drops));
            fields.add(List.of(
                    node.draining,
                    node.openReplicas,
                    node.segments.keySet(),
                    node.logs.keySet(),
                    node.homeLogs.keySet(),
                    node.sharedLogs.keySet()));
        }
        for (Log log : state.logs.all()) {
            fields.add(
                    List.of(log.assignment(), log.slot, log.home.id(), log.broker.id(), log.handedOverBy, log.losses));
            fields.add(List.of(
                    log.checkpoint,
                    log.checkpointEnd,
                    log.open.keySet(),
                    log.lanes.count,
                    bytesOf(log.lanes.pageAfter(0))));
            fields.add(List.of(
                    log.highestArrival, log.releaseSequence, log.decisions.pageAfter(0), log.decisions.undecided));
            for (Segment segment : log.segments()) {
                fields.add(List.of(
                        bytesOf(segment.run()),
                        segment.verified().stream().map(Node::id).toList()));
            }
        }
        fields.add(List.of(state.streams.lanes(), state.streams.byVersion(true).keySet()));
        for (PlacedStream stream : state.streams.byName().values()) {
            fields.add(List.of(stream.entry(), stream.version, Arrays.toString(stream.logIds())));
        }
        for (Transactor producer : state.transactors.all()) {
            fields.add(List.of(
                    producer.toRow(),
                    producer.open == null ? "" : producer.open.id,
                    producer == state.transactors.holderOf(producer.claim.transactionalId())));
        }
        return fields;
    }

    private static ClusterState withNodes() {
        ClusterState state = new ClusterState();
        IntStream.range(0, RandomCommands.NODES)
                .forEach(nodeId -> state.apply(new Command.RegisterNode(Requests.register(nodeId, 1))));
        return state;
    }

    private static byte[] laterSnapshot(int featureLevel, boolean mandatory) {
        ByteBuf out = Unpooled.buffer();
        addSection(out, 1, true, new Snapshot.Header(new Format(1, featureLevel), 7, 0, 0, 0, 0, 0, new long[0]));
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
