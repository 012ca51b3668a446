package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.wire.MalformedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Snapshots whose checksums are right, and whose rows are not. */
class SnapshotRowsTest {
    private final ClusterState state = new ClusterState();
    private final PlacedStream stream;

    SnapshotRowsTest() {
        state.apply(new Command.RegisterNode(Requests.register(0, 1)));
        StreamSpec spec = new StreamSpec(1, 1, 1, Durability.FSYNC, 0, 1000, 1);
        state.apply(new Command.AddStreams(new CreateStreams(1, List.of("s"), spec), new int[1], new int[1]));
        stream = state.streams.byName().get("s");
    }

    @Test
    void aRowThatNamesWhatIsNotThereIsRefused() {
        stream.firstLogIds[0] = 99;

        assertRefused("does not fit the rows before it");
    }

    @Test
    void aStreamWithAnImpossibleNumberOfLanesIsRefused() {
        for (int streamlets : new int[] {0, Integer.MAX_VALUE}) {
            stream.spec = stream.spec.withStreamlets(streamlets);

            assertRefused("lanes");
        }
    }

    @Test
    void aSpanFarBeyondTheLanesThatAreThereIsRefused() {
        stream.spec = stream.spec.withStreamlets(10_000);
        state.streams.append(new Span(stream, 9_999, state.logs.get(stream.logOf(0)), 0, 0, 99));

        assertRefused("before the lanes below it");
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(() -> {
                    ByteArrayOutputStream out = new ByteArrayOutputStream();
                    Snapshot.write(state, out);
                    Snapshot.read(new ByteArrayInputStream(out.toByteArray()));
                })
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(cause);
    }
}
