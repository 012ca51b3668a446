package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.node.EmbeddedCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a cluster with TLS and users, from the files of {@code braid secure}. */
class UsersTest {
    private static final String PASSWORD = "correct horse";

    @TempDir
    static Path secrets;

    private static EmbeddedCluster cluster;

    @BeforeAll
    static void start() {
        braid("secure", secrets).succeeds();
        cluster = EmbeddedCluster.start(
                1,
                Map.of(
                        "auth.secret",
                        "file:" + file("node-0/cluster.secret"),
                        "auth.admin-password",
                        "file:" + file("node-0/admin.password"),
                        "tls.certificate",
                        file("node-0/node.pem"),
                        "tls.key",
                        file("node-0/node.key"),
                        "tls.authority",
                        file("node-0/ca.pem"),
                        "tls.client-certificates",
                        "true"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aUserIsCreatedChangedAndDeleted(@TempDir Path scratch) throws IOException {
        create("ann", " --write-quota 1MiB --read-quota 2MiB/s");
        admin(PASSWORD, "user create ann --new-password-file -").fails(1, "exists already");
        admin("short\n", "user alter ann --new-password-file -").fails(1, "8 to 256");
        admin("", "user alter ann --read-quota none").succeeds();
        JsonNode ann = admin("", "user list --json").succeeds().json().get(0);
        assertThat(ann.get("write_quota_bytes_per_s").asLong()).isEqualTo(1 << 20);
        assertThat(ann.get("read_quota_bytes_per_s").isNull()).isTrue();
        assertThat(admin("", "user list").succeeds().text()).containsPattern("ann +0 +1 ?MiB/s +none");
        as("ann", "", "user list").fails(1, "ann", "admin");

        Path changed = Files.writeString(scratch.resolve("password"), "battery staple\r\n");
        admin("", "user alter ann --new-password-file", changed).succeeds();
        as("ann", "", "stream list").fails(1, "password");
        as("ann", "", "stream list --mechanism scram-sha-512 --password-file", changed)
                .succeeds();

        admin("", "user delete ann").succeeds();
        admin("", "user delete ann").fails(1, "no user 'ann'");
    }

    @Test
    void aRevokeSaysWhatItTookAndWhatIsLeft() throws IOException {
        create("bob", "");
        admin("", "acl grant bob read,write --stream orders --group billing").succeeds();
        admin("", "acl grant bob admin --stream-prefix ord --stream other").succeeds();

        assertThat(admin("", "acl revoke bob read,create --stream orders")
                        .succeeds()
                        .text())
                .isEqualTo("""
                Revoked read on the stream 'orders' from bob.
                bob still has access through other grants:
                  admin on every stream that begins with 'ord'
                """);
        admin("", "acl revoke bob read --stream orders").fails(1, "bob has no grant of read on the stream 'orders'");
        assertThat(admin("", "acl revoke bob read --group billing").succeeds().text())
                .doesNotContain("still");

        assertThat(admin("", "acl list").succeeds().text()).containsPattern("bob +write +the stream 'orders'");
        assertThat(admin("", "acl list bob --json").succeeds().json())
                .hasSize(4)
                .extracting(JsonNode::toString)
                .contains("{\"user\":\"bob\",\"permissions\":[\"admin\"],\"kind\":\"stream\",\"name\":\"ord\","
                        + "\"prefix\":true}");
    }

    @Test
    void recordsNeedPermissionsOnlyOnTheirStreamAndConsumerGroup() {
        admin("", "stream create clicks hidden").succeeds();
        create("writer", "");
        create("reader", "");
        admin("", "acl grant writer write --stream clicks").succeeds();
        admin("", "acl grant reader read --stream clicks --group counters").succeeds();

        as("writer", "a\nb\n", "produce clicks --create").succeeds();
        assertThat(as("reader", "", "consume clicks --group counters --to-end")
                        .succeeds()
                        .text())
                .isEqualTo("a\nb\n");
        assertThat(as("reader", "", "stream list").succeeds().text())
                .contains("clicks")
                .doesNotContain("hidden");

        as("reader", "c\n", "produce clicks").fails(1, "write");
        as("writer", "", "consume clicks --to-end").fails(1, "read");
        as("reader", "", "consume clicks --group others --to-end").fails(1, "others");
        as("reader", "", "cluster status").fails(1, "cluster");
    }

    @Tag("slow")
    @Test
    void onlyTheCommandsAboutTheClusterNeedPermissionsOnIt() {
        create("tenant", "");
        admin("", "acl grant tenant admin --stream-prefix t- --stream-prefix perf- --group-prefix t-")
                .succeeds();
        admin("", "acl grant tenant write --transactional-id-prefix t-").succeeds();

        for (String line : new String[] {
            "stream create t-1",
            "produce t-1",
            "produce t-2 --create",
            "consume --pattern .* --to-end",
            "consume t-1 --from -1 --to-end",
            "consume --pattern t-.* --group t-g --to-end",
            "group list",
            "group describe t-g",
            "group seek t-g --to earliest",
            "group delete t-g",
            "stream describe t-1",
            "stream groups t-1",
            "stream trim t-1 --before latest",
            "stream alter t-1 --streamlets 2",
            "stream seal t-1",
            "object put t-object -",
            "object get t-object -",
            "stream delete t-1 t-2 t-object",
            "transaction list",
            "transaction abort --prefix t-",
            "perf --streams 2 --producers 1 --consumers 1 --rate 100 --warmup 0s --duration 200ms"
        }) {
            as("tenant", "a\nb\n", line).succeeds();
        }
    }

    @Test
    void aRefusalNamesItsCause() {
        String list = "stream list --servers " + cluster.servers();
        braid(list).fails(1, "TLS");
        braid(list + " --tls").fails(1, "authority");
        braid(list + " --ca-file", file("ca.pem")).fails(1, "certificate");
        braid(list + " --ca-file", file("ca.pem"), "--cert-file", file("client.pem"), "--key-file", file("client.key"))
                .fails(1, "user");
        braid(list + " --user ann --password-file", file("absent")).fails(1, "does not exist");
    }

    private static void create(String user, String options) {
        admin(PASSWORD + "\n", "user create " + user + " --new-password-file -" + options)
                .succeeds();
    }

    private static Run admin(String input, String line, Object... more) {
        return run("admin", "BRAID_PASSWORD_FILE", file("admin.password"), input, line, more);
    }

    private static Run as(String user, String input, String line, Object... more) {
        return run(user, "BRAID_PASSWORD", PASSWORD, input, line, more);
    }

    private static Run run(String user, String variable, String value, String input, String line, Object... more) {
        Map<String, String> environment = Map.ofEntries(
                Map.entry("BRAID_USER", user),
                Map.entry(variable, value),
                Map.entry("BRAID_CA_FILE", file("ca.pem")),
                Map.entry("BRAID_CERT_FILE", file("client.pem")),
                Map.entry("BRAID_KEY_FILE", file("client.key")));
        Object[] all = Stream.concat(Stream.of(more), Stream.of("--servers", cluster.servers()))
                .toArray();
        return new Run(environment, new ByteArrayInputStream(input.getBytes(UTF_8)), line, all);
    }

    private static String file(String name) {
        return secrets.resolve(name).toString();
    }
}
