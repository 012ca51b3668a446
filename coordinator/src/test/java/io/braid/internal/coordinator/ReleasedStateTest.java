package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * A log with every kind of command, and the snapshot that it led to, as the first release wrote them. The files never
 * change. A new kind of command or row gets files of its own, which {@link #main} writes.
 */
class ReleasedStateTest {
    private static final int STEPS = 400;

    public static void main(String[] arguments) throws IOException {
        for (int seed = 0; seed < 10_000; seed++) {
            ClusterState state = new ClusterState();
            RandomCommands random = new RandomCommands(new Random(seed), state);
            ByteBuf entry = CommandBatch.header(1);
            Set<Class<?>> kinds = new HashSet<>();
            for (int step = 0; step < STEPS; step++) {
                Command command = step < RandomCommands.NODES
                        ? new Command.RegisterNode(Requests.register(step, 1))
                        : random.next();
                kinds.add(command.getClass());
                entry.writeBytes(CommandBatch.section(command));
                state.apply(command);
            }
            if (kinds.containsAll(CommandBatch.TYPES)) {
                Files.write(Path.of(arguments[0], "commands"), ByteBufUtil.getBytes(entry));
                Files.write(Path.of(arguments[0], "snapshot"), snapshotOf(state));
                return;
            }
        }
        throw new IllegalStateException("RandomCommands lacks a kind.");
    }

    @Test
    void everyCommandStillLeadsToTheStateOfTheSnapshot() throws IOException {
        List<Command> commands = CommandBatch.decode(stored("commands")).commands();
        ClusterState state = new ClusterState();

        commands.forEach(state::apply);

        assertThat(commands.stream().<Class<?>>map(Command::getClass)).containsAll(CommandBatch.TYPES);
        assertThat(snapshotOf(state))
                .isEqualTo(snapshotOf(Snapshot.read(new ByteArrayInputStream(stored("snapshot")))));
    }

    private static byte[] stored(String name) throws IOException {
        try (InputStream in = ReleasedStateTest.class.getResourceAsStream("/released-1/" + name)) {
            return in.readAllBytes();
        }
    }

    private static byte[] snapshotOf(ClusterState state) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Snapshot.write(state, out);
        return out.toByteArray();
    }
}
