package io.braid.node.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Durability;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class AdminApiTest {
    @Test
    void streamsAreCreatedListedDescribedAndDeleted(Braid braid) {
        Admin admin = braid.admin();
        StreamConfig config = StreamConfig.defaults()
                .withStreamlets(2)
                .withActiveGroups(2)
                .withDurability(Durability.FSYNC)
                .withVirtualLogs(1)
                .withMaxRecordBytes(1000);
        List<StreamInfo> created = admin.createStreams(List.of("admin.b", "admin.a"), config);

        assertThat(admin.listStreams("admin.")).containsExactly(created.get(1), created.get(0));
        assertThat(admin.describeStream("admin.a").config())
                .isEqualTo(config.withReplicas(3).withMinReplicas(2));
        assertThat(admin.findPositions("admin.a", Start.latest())).hasSize(4).allMatch(end -> end.offset() == 0);
        admin.deleteStreams(List.of("admin.a", "admin.b"));
        assertThat(admin.listStreams("admin.")).isEmpty();
    }

    @Test
    void refusalsHaveAReason(Braid braid) {
        Admin admin = braid.admin();
        admin.createStream("taken");

        assertFails(Reason.STREAM_EXISTS, () -> admin.createStream("taken"));
        assertFails(Reason.UNKNOWN_STREAM, () -> admin.describeStream("missing"));
        assertFails(Reason.UNKNOWN_STREAM, () -> admin.deleteStream("missing"));
        assertFails(
                Reason.NOT_ENOUGH_BACKUPS,
                () -> admin.createStream("five", StreamConfig.defaults().withReplicas(5)));
        assertFails(
                Reason.INVALID_REQUEST,
                () -> admin.createStream(
                        "few", StreamConfig.defaults().withReplicas(2).withMinReplicas(3)));
        braid.close();
        assertFails(Reason.CLOSED, admin::listStreams);
        assertFails(Reason.CLOSED, () -> braid.producer().build());
    }

    @Test
    void theStatusShowsEveryNode(Braid braid) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> braid.admin().clusterStatus().isHealthy());

        assertThat(braid.admin().clusterStatus().nodes()).hasSize(3).allSatisfy(node -> {
            assertThat(node.isUp()).isTrue();
            assertThat(node.roles()).contains("broker", "backup", "coordinator");
        });
    }

    @Test
    void aServerThatIsSilentIsNoCluster() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThatThrownBy(() -> Braid.connect("127.0.0.1:" + silent.getLocalPort(), Duration.ofMillis(200)))
                    .isInstanceOf(BraidException.class)
                    .hasMessageStartingWith("No Braid cluster answers at 127.0.0.1:");
        }
    }

    private static void assertFails(Reason reason, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        BraidException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }
}
