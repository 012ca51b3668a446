package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.SimLoop;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdminTest {
    private static final StreamConfig CONFIG =
            StreamConfig.defaults().withReplicas(2).withMinReplicas(1);

    private final World world = new World(1);
    private final BraidAdmin admin = world.client.admin();

    @Test
    void connectingNeedsOnlyOneLiveAddress() {
        assertThat(world.valueOf(world.connect(new Address("nowhere", 1), ScriptedCluster.COORDINATOR)))
                .isNotNull();
    }

    @Test
    void noClusterAtTheAddressIsOneSentence() {
        assertThat(world.failureOf(world.connect(new Address("nowhere", 1)), BraidException.class))
                .hasMessage(
                        "No Braid cluster answers at nowhere:1 (connection refused); start one, or check the address.");
    }

    @Test
    void aRetryRepeatsTheRequestId() {
        world.cluster.refusal = request ->
                world.cluster.requests(CreateStreams.class).size() < 3 ? ErrorCode.UNAVAILABLE.because("Later.") : null;
        List<StreamInfo> created = world.valueOf(admin.createStreamsAsync(List.of("a", "b"), CONFIG));

        assertThat(created).extracting(StreamInfo::id).containsExactly(1L, 2L);
        assertThat(created.get(1).config()).isEqualTo(CONFIG);
        assertThat(world.cluster.requests(CreateStreams.class).stream().distinct())
                .hasSize(1);
    }

    @Test
    void aTimeOutNamesTheLastCauseAndARefusalIsNotRetried() {
        world.cluster.refusal = request -> ErrorCode.UNAVAILABLE.because("No leader.");
        assertThat(world.failureOf(admin.withTimeout(Duration.ofSeconds(2)).clusterStatusAsync(), BraidException.class))
                .hasMessage("The cluster did not serve the request within 2 s. No leader.");

        world.cluster.refusal = request -> ErrorCode.STREAM_EXISTS.because("It exists.");
        assertThat(world.failureOf(admin.createStreamsAsync(List.of("a"), CONFIG), BraidException.class)
                        .reason())
                .isEqualTo(Reason.STREAM_EXISTS);
        assertThat(world.cluster.requests(CreateStreams.class)).hasSize(1);
    }

    @Test
    void lossesAreGivenUpOnlyWhenAccepted() {
        world.cluster.losses = List.of("Log 1 loses a segment.");

        assertThat(world.valueOf(admin.previewLossesAsync())).containsExactly("Log 1 loses a segment.");
        assertThat(world.valueOf(admin.acceptLossesAsync())).containsExactly("Log 1 loses a segment.");
        assertThat(world.valueOf(admin.acceptLossesAsync())).isEmpty();
        assertThat(world.cluster.requests(AcceptLoss.class)).containsOnlyOnce(new AcceptLoss(true));
    }

    @Test
    void listingGoesThroughEveryPage() {
        World.numbers(0, 5).forEach(name -> world.cluster.create(name, 1));

        assertThat(world.valueOf(admin.listStreamsAsync("")))
                .extracting(StreamInfo::name)
                .isEqualTo(World.numbers(0, 5));
    }

    @Test
    void aLearntNodeStandsInForADeadBootstrapAddress() {
        world.cluster.create("s", 1);
        SimLoop door = world.simulator.newProcess("door").newLoop();
        world.simulator.network().serve(door, new Address("door", 1), world.cluster);
        BraidAdmin through =
                world.valueOf(world.connect(new Address("door", 1))).admin();
        world.valueOf(through.describeStreamAsync("s"));
        door.process().kill();

        assertThat(world.valueOf(through.describeStreamAsync("s")).lanes()).hasSize(1);
    }
}
