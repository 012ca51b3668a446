package io.braid.testcontainers;

import static io.braid.testcontainers.Docker.braid;
import static io.braid.testcontainers.Docker.docker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs compose-secure.yaml as it is, so its ports must be free. */
@Tag("container")
@Tag("slow")
class SecureComposeIT {
    /** Not the file's own name, whose volumes may hold a developer's data. */
    private static final String PROJECT = "braid-secure-test";

    @TempDir
    Path scratch;

    @Test
    @Timeout(600)
    void aUserWritesAndReadsAndNobodyElseDoes() throws IOException {
        Docker.assumeEngine(getClass());
        Path secrets = scratch.resolve("secrets");
        braid("secure", secrets).succeeds();
        Files.writeString(scratch.resolve("variables"), "SECURE_DIR=" + secrets + "\n");
        Path password = Files.writeString(scratch.resolve("alice.password"), "correct horse\n");
        Path input = Files.writeString(scratch.resolve("lines.txt"), "one\ntwo\n");
        String tls = " --ca-file " + secrets.resolve("ca.pem");
        String admin = tls + " --user admin --password-file " + secrets.resolve("admin.password");
        String alice = tls + " --user alice --password-file " + password;
        try {
            // With --wait, a busy machine would fail the test as soon as a node outlasts the image's start period.
            compose("up --detach");
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(2))
                    .untilAsserted(() -> assertThat(
                                    compose("ps --all --format {{.Health}}").lines())
                            .containsExactly("healthy", "healthy", "healthy"));
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> braid("cluster status" + admin).succeeds());
            assertThat(compose("ps --format {{.Ports}}")).doesNotContain("0.0.0.0", "::");
            braid("user create alice" + admin + " --new-password-file", password)
                    .succeeds();
            braid("acl grant alice create,read,write --stream orders" + admin).succeeds();

            braid("produce orders --create" + alice, input).succeeds();

            assertThat(braid("consume orders --to-end" + alice).succeeds()).isEqualTo("one\ntwo\n");
            String inside = "run --rm --network " + PROJECT + "_default -v " + secrets.resolve("ca.pem") + ":/ca.pem:ro"
                    + " -e BRAID_CA_FILE=/ca.pem -e BRAID_USER=alice -e BRAID_SERVERS=node-1:7400 -e";
            assertThat(docker(inside, "BRAID_PASSWORD=correct horse", Docker.IMAGE, "consume", "orders", "--to-end")
                            .succeeds())
                    .isEqualTo("one\ntwo\n");
            assertThat(braid("consume orders --to-end").fails()).contains("TLS");
            assertThat(braid("consume orders --to-end" + tls).fails()).contains("user");
            assertThat(braid("stream delete orders" + alice).fails()).contains("admin");
            assertThat(compose("logs --no-log-prefix"))
                    .contains("console at https://")
                    .doesNotContain(
                            "\tat ",
                            Files.readString(secrets.resolve("admin.password")).strip());
        } catch (AssertionError | RuntimeException e) {
            System.err.println(compose("logs --tail 30"));
            throw e;
        } finally {
            compose("down --volumes --timeout 0");
        }
    }

    private String compose(String line) {
        return Docker.compose("-p " + PROJECT + " --env-file " + scratch.resolve("variables")
                        + " -f docker/compose-secure.yaml " + line)
                .succeeds();
    }
}
