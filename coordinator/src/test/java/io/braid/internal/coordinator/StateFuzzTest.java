package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.fuzz.Checksums;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.fuzz.FuzzTarget;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An input is a byte of options, and a snapshot or a batch of commands. What is read must survive being stored. */
class StateFuzzTest extends FuzzTarget {
    private static final int BATCH = 1;
    private static final int UNREPAIRED = 2;

    StateFuzzTest() {
        super(2000);
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        Map<Class<?>, Command> commands = new LinkedHashMap<>();
        for (int seed = 0; seed < 8; seed++) {
            ClusterState state = new ClusterState();
            for (int nodeId = 0; nodeId < RandomCommands.NODES; nodeId++) {
                state.apply(new Command.RegisterNode(Requests.register(nodeId, 1)));
            }
            RandomCommands random = new RandomCommands(new Random(seed), state);
            for (int step = 0; step < 20 * (1 + seed); step++) {
                Command command = random.next();
                commands.put(command.getClass(), command);
                state.apply(command);
            }
            // Otherwise most mutations would hit this table.
            state.counters.producerIdsAtDeletion = new long[1];
            seeds.add(input(0, snapshotOf(state)));
        }
        commands.values().forEach(command -> seeds.add(input(BATCH, entryOf(List.of(command)))));
        return seeds;
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        Choices choices = new Choices(input);
        int options = choices.below(256);
        byte[] bytes = choices.rest();
        if ((options & UNREPAIRED) == 0) {
            Checksums.repairSections(Unpooled.wrappedBuffer(bytes), 0);
        }
        boolean batch = (options & BATCH) != 0;
        byte[] stored;
        try {
            stored = readAndStore(bytes, batch);
        } catch (MalformedException e) {
            return false;
        }
        assertThat(Arrays.mismatch(readAndStore(stored, batch), stored)).isEqualTo(-1);
        return true;
    }

    private static byte[] readAndStore(byte[] bytes, boolean batch) throws IOException {
        return batch
                ? entryOf(CommandBatch.decode(bytes).commands())
                : snapshotOf(Snapshot.read(new ByteArrayInputStream(bytes)));
    }

    private static byte[] snapshotOf(ClusterState state) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Snapshot.write(state, out);
        return out.toByteArray();
    }

    private static byte[] entryOf(List<Command> commands) {
        ByteBuf entry = CommandBatch.header(1);
        commands.forEach(command -> entry.writeBytes(CommandBatch.section(command)));
        return ByteBufUtil.getBytes(entry);
    }

    private static byte[] input(int options, byte[] bytes) {
        return ByteBufUtil.getBytes(Unpooled.buffer().writeByte(options).writeBytes(bytes));
    }
}
