package io.braid.testcontainers;

import static io.braid.testcontainers.Docker.docker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.Network;

@Tag("container")
class BraidContainerIT {
    @BeforeEach
    void buildTheImage() {
        Docker.assumeEngine(getClass());
        Docker.buildImage();
    }

    @Test
    void theHostAndAnotherContainerReachTheNode() throws IOException {
        try (Network network = Network.newNetwork();
                BraidContainer container = new BraidContainer(Docker.IMAGE)
                        .withSetting("node.rack", "zone-a")
                        .withNetwork(network)
                        .withNetworkAliases("braid")) {
            container.start();
            if (container.getHost().equals("localhost")) {
                assertThat(docker("port " + container.getContainerId())
                                .succeeds()
                                .lines())
                        .hasSize(3)
                        .allMatch(mapping -> mapping.contains("-> 127.0.0.1:"));
            }

            try (Braid braid = Braid.connect(container.servers());
                    Producer producer = braid.producer().build()) {
                braid.admin().createStream("clicks", StreamConfig.defaults());
                producer.send("clicks", null, "/home".getBytes(UTF_8));
            }

            String client = "run --rm --network " + network.getId() + " -e BRAID_SERVERS=braid:7400 " + Docker.IMAGE;
            assertThat(docker(client + " consume clicks --to-end").succeeds()).isEqualTo("/home\n");
            assertThat(docker(client + " cluster status --json").succeeds()).contains("zone-a");
            try (InputStream page = container.consoleUrl().toURL().openStream()) {
                assertThat(new String(page.readAllBytes(), UTF_8)).contains("Braid");
            }
        }
    }

    @Test
    void aWrongSettingFailsTheStartWithTheNodesReason() {
        try (BraidContainer container = new BraidContainer(Docker.IMAGE).withSetting("node.cores", "many")) {
            assertThatIllegalArgumentException().isThrownBy(() -> container.withSetting("external.listen", "a:1"));
            assertThatThrownBy(container::start).rootCause().hasMessageContaining("node.cores", "many");
        }
    }

    @Test
    void aBuildWithoutTheDistributionSaysWhatToRunFirst(@TempDir Path clone) throws IOException {
        Path folder = Files.createDirectory(clone.resolve("docker"));
        for (String name : List.of("Dockerfile", "healthcheck", "node.properties")) {
            Files.copy(Path.of("../docker", name), folder.resolve(name));
        }

        Docker.Result build = docker("build --force-rm --build-arg BASE_IMAGE -f", folder.resolve("Dockerfile"), clone);

        assertThat(build.exitCode()).isNotZero();
        // The builder also echoes the step, where a quotation mark follows.
        assertThat(build.output()).containsPattern("Run 'mvn -DskipTests package' first\\.\\R");
    }

    @Test
    void theImageLetsNobodyInUnlessItIsToldTo() {
        assertThat(docker("run --rm " + Docker.IMAGE).fails()).contains("auth.secret", "auth.allow-anyone");
    }

    @Test
    void theImageAloneIsAHealthyNodeThatFitsItsLimitAndStopsOnSigterm() {
        String id = docker("run -d --memory 512m -e BRAID_AUTH_ALLOW_ANYONE=true " + Docker.IMAGE)
                .succeeds()
                .lines()
                .reduce((a, b) -> b)
                .orElseThrow();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(
                            () -> docker("inspect -f {{.State.Health.Status}} " + id)
                                    .succeeds(),
                            "healthy\n"::equals);
            assertThat(docker("exec " + id + " id -u").succeeds()).isEqualTo("10001\n");
            String jvm = docker("exec " + id + " cat /proc/1/cmdline").succeeds();
            assertThat(Integer.parseInt(jvm.replaceFirst("(?s).*-Xmx(\\d+)m.*", "$1")))
                    .isLessThan(512);
            docker("exec " + id + " braid stream create clicks").succeeds();

            docker("stop -t 60 " + id).succeeds();

            assertThat(docker("inspect -f {{.State.ExitCode}} " + id).succeeds())
                    .isEqualTo("143\n");
            assertThat(docker("run --rm --volumes-from " + id + " " + Docker.IMAGE + " inspect /var/lib/braid --json")
                            .succeeds())
                    .containsPattern("\"last_run\" ?: ?\"closed\"");
        } finally {
            docker("rm -f -v " + id);
        }
    }
}
