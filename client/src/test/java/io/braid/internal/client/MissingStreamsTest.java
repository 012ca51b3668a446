package io.braid.internal.client;

import static io.braid.internal.client.World.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.client.SendException;
import io.braid.client.StreamConfig;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A producer creates many streams in one request, which a node refuses whole for one name. */
class MissingStreamsTest {
    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;
    private final BraidProducer producer = world.client
            .producer()
            .createMissingStreams(StreamConfig.defaults().withReplicas(3))
            .build();

    @Test
    void onlyTheStreamsThatMayNotBeCreatedFail() {
        cluster.refusal = MissingStreamsTest::refuseTheirs;

        assertOnlyTheirsFail(sendToNewStreams());
        assertThat(cluster.requests(CreateStreams.class)).hasSizeLessThan(60);
    }

    @Test
    void aBusyCoordinatorDoesNotEndTheSearchForTheRefusedNames() {
        cluster.refusal = request -> request instanceof CreateStreams
                        && cluster.requests(CreateStreams.class).size() > 2
                ? ErrorCode.UNAVAILABLE.because("Busy.")
                : refuseTheirs(request);
        Map<String, CompletableFuture<Position>> sent = sendToNewStreams();
        world.runMillis(60_000);
        cluster.refusal = MissingStreamsTest::refuseTheirs;

        assertOnlyTheirsFail(sent);
    }

    private Map<String, CompletableFuture<Position>> sendToNewStreams() {
        Map<String, CompletableFuture<Position>> sent = new LinkedHashMap<>();
        for (int i = 0; i < 1000; i++) {
            String name = (i % 500 == 7 ? "theirs." : "mine.") + i;
            sent.put(name, producer.send(name, bytes("value")));
        }
        return sent;
    }

    private void assertOnlyTheirsFail(Map<String, CompletableFuture<Position>> sent) {
        sent.forEach((name, record) -> {
            if (name.startsWith("theirs.")) {
                SendException failure = world.failureOf(record, SendException.class);
                assertThat(failure.reason()).isEqualTo(Reason.NOT_PERMITTED);
                assertThat(failure).hasMessageContaining("Not '" + name + "'.");
            } else {
                world.valueOf(record);
                assertThat(cluster.values(name, 0)).containsExactly("value");
            }
        });
    }

    private static Failure refuseTheirs(Request<?> request) {
        return request instanceof CreateStreams create
                ? create.names().stream()
                        .filter(name -> name.startsWith("theirs."))
                        .findFirst()
                        .map(name -> ErrorCode.NOT_PERMITTED.because("Not '" + name + "'."))
                        .orElse(null)
                : null;
    }
}
