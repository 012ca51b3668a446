package io.braid.internal.node.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.internal.node.console.OwnClient;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.node.EmbeddedCluster;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.Test;

class ClusterMetersTest {
    private final PrometheusMeterRegistry registry = NodeRegistry.create();

    @Test
    void aLagThatIsNotKnownIsAbsentRatherThanOldOrZero() {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1);
                OwnClient client = new OwnClient(Address.parse(cluster.servers()), Credentials.NONE);
                OwnClient surveyor = new OwnClient(Address.parse(cluster.servers()), Credentials.NONE);
                LagSurvey lags = new LagSurvey("lag", surveyor)) {
            ClusterMeters meters = new ClusterMeters(registry, client, () -> true, lags);
            await().untilAsserted(() -> assertThat(scrape(meters)).contains("braid_cluster_consumer_lag_records 0.0"));

            surveyor.close();

            await().untilAsserted(() -> assertThat(scrape(meters))
                    .contains("braid_cluster_nodes 1.0")
                    .doesNotContain("braid_cluster_consumer"));
        }
    }

    private String scrape(ClusterMeters meters) {
        meters.refresh();
        return registry.scrape();
    }
}
