package io.braid.internal.node.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Security;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.netty.NettyNetwork;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import io.braid.internal.protocol.tls.TlsFiles;
import io.braid.node.EmbeddedCluster;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a caller is told when it is not set up as the node is, and the renewal of certificates. */
class TlsTest {
    private static final Map<String, String> NO_TLS = Map.of("tls.certificate", "", "tls.key", "", "tls.authority", "");

    @TempDir
    Path folder;

    @Test
    void eachMistakeOfAClientIsNamed() throws IOException {
        try (SecureCluster cluster = new SecureCluster(folder, 1, Map.of())) {
            String node = cluster.address(0);
            Path other = cluster.write(
                    "other.pem", new Authority(SecureCluster.VALIDITY).own().certificate());
            assertRefused(node, cluster.tls().withUser("admin", "not the password"), "the password is wrong");
            assertRefused(node, cluster.as("unheard-of"), "the password is wrong");
            assertRefused(node, cluster.tls(), "needs a user and a password");
            assertRefused(node, Security.none().withUser("admin", SecureCluster.PASSWORD), "needs TLS");
            assertRefused(node, cluster.as("admin").withAuthority(other), "unknown authority");
            assertRefused(node.replace("127.0.0.1", "localhost"), cluster.as("admin"), "not for that host name");
            assertRefused(
                    node, cluster.as("admin").withAuthority(folder.resolve("node.key")), "does not hold certificates");
            assertRefused(node, cluster.tls().withUser("admin", folder.resolve("absent")), "does not exist");

            assertThat(plainHttp(cluster, "/", "localhost"))
                    .startsWith("HTTP/1.1 400")
                    .contains("needs TLS");
            assertThat(plainHttp(cluster, "/ready", "localhost")).startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void usersWorkWithoutTlsAndTheConsoleAnswersOnlyToItsOwnNames() throws IOException {
        Map<String, String> settings = new HashMap<>(NO_TLS);
        settings.put("http.hosts", "Console.Example");
        try (SecureCluster cluster = new SecureCluster(folder, 1, settings)) {
            assertThat(cluster.admin().admin().listStreams()).isEmpty();
            assertRefused(cluster.address(0), cluster.as("admin").withTls(), "does not speak TLS");

            assertThat(plainHttp(cluster, "/", "rebound.example:7480"))
                    .startsWith("HTTP/1.1 421")
                    .contains("http.hosts");
            for (String host : List.of("console.example", "localhost:1", "[::1]:7480", "10.1.2.3")) {
                assertThat(plainHttp(cluster, "/", host))
                        .startsWith("HTTP/1.1 401")
                        .containsIgnoringCase("Basic realm");
            }
        }
    }

    @Test
    void aConnectionThatIsClosedInMidHandshakeEnds() throws IOException {
        NettyLoop loop = NettyLoop.forSockets("caller", Throwable::printStackTrace);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Tls tls = new Tls(new TlsFiles(null, null, null), false);
            Connection connection = new Connection(
                    loop,
                    new NettyNetwork(loop, new Credentials(tls, null)),
                    new Address(silent.getInetAddress().getHostAddress(), silent.getLocalPort()),
                    new Hello(false, "", Hello.ANY_NODE),
                    Duration.ofHours(1));
            loop.execute(() -> connection.call(new Identify(), Unpooled.EMPTY_BUFFER, Reply.of(any -> {}, any -> {})));
            try (Socket peer = silent.accept()) {
                peer.setSoTimeout(60_000);
                assertThat(peer.getInputStream().read())
                        .as("a handshake record")
                        .isEqualTo(0x16);
                loop.execute(connection::close);
                assertThat(peer.getInputStream().readAllBytes()).isNotEmpty();
            }
        } finally {
            loop.close();
        }
    }

    @Test
    void aNodeThatWouldNotTrustItselfDoesNotStart() {
        assertThatThrownBy(() -> new SecureCluster(folder, 1, Map.of("tls.authority", "")))
                .hasMessageContaining("Set tls.authority");
    }

    @Test
    void clientCertificatesCanBeRequired() {
        try (SecureCluster cluster = new SecureCluster(folder, 1, Map.of("tls.client-certificates", "true"))) {
            assertThat(cluster.admin().admin().listStreams()).isEmpty();
            Security bare = cluster.tls().withUser("admin", SecureCluster.PASSWORD);
            cluster.write(
                    "forged", new Authority(SecureCluster.VALIDITY).issue("client", List.of(), SecureCluster.VALIDITY));

            assertRefused(cluster.address(0), bare, "client certificate");
            assertRefused(
                    cluster.address(0),
                    bare.withCertificate(folder.resolve("forged.pem"), folder.resolve("forged.key")),
                    "client certificate");
        }
    }

    @Test
    void aRenewedCertificateIsUsedWithoutARestartAndOpenConnectionsGoOn() {
        try (SecureCluster cluster = new SecureCluster(folder, 1, Map.of())) {
            cluster.admin().admin().createStream("s");
            String byName = cluster.address(0).replace("127.0.0.1", "localhost");

            cluster.write(
                    "node", cluster.authority.issue("node", List.of("127.0.0.1", "localhost"), SecureCluster.VALIDITY));

            await().ignoreException(BraidException.class).untilAsserted(() -> {
                try (Braid braid = Braid.connect(byName, cluster.as("admin"))) {
                    assertThat(braid.admin().listStreams()).hasSize(1);
                }
            });
            assertThat(cluster.admin().admin().listStreams()).hasSize(1);
            cluster.write("node", cluster.authority.issue("node", List.of("127.0.0.1"), Duration.ofMinutes(-1)));
            await().untilAsserted(() -> assertRefused(cluster.address(0), cluster.as("admin"), "has expired"));
        }
    }

    @Test
    void aNodeWithAnotherSecretIsNotBelieved() {
        try (SecureCluster cluster = new SecureCluster(folder, 1, Map.of())) {
            Map<String, String> settings = cluster.settings(1);
            settings.put("auth.secret", "file:" + cluster.write("wrong", "a secret of some other cluster"));
            try (Node stranger = Node.start(NodeSettings.from(settings))) {
                await().until(() -> cluster.admin()
                                .admin()
                                .clusterStatus()
                                .nodes()
                                .get(0)
                                .metrics()
                                .getOrDefault("braid.node.hangups", 0L)
                        > 2);
                assertThat(stranger.ready()).isNotDone();
                assertThat(cluster.admin().admin().clusterStatus().nodes()).hasSize(1);
            }
        }
    }

    @Test
    void aClusterWithoutUsersSaysSo() {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1);
                Braid braid = Braid.connect(cluster.servers())) {
            assertRefused(cluster.servers(), Security.none().withUser("admin", SecureCluster.PASSWORD), "has no users");
            assertThatThrownBy(() -> braid.admin().users().list()).hasMessageContaining("Set auth.secret");
        }
    }

    @Test
    void settingsThatWouldLeaveANodeOpenOrLeakASecretAreRefused() throws IOException {
        String secret = "file:" + Files.writeString(folder.resolve("secret"), "a secret that is long enough");
        Authority authority = new Authority(SecureCluster.VALIDITY);
        Path certificate =
                Files.writeString(folder.resolve("a.pem"), authority.own().certificate());
        Path otherKey = Files.writeString(
                folder.resolve("b.key"),
                authority.issue("b", List.of(), SecureCluster.VALIDITY).key());
        for (String key : List.of("listen", "external.listen", "kafka.listen", "http.listen")) {
            assertWrong(Map.of(key, "192.0.2.1:7000"), key + "=192.0.2.1:7000, other machines could");
            assertThat(NodeSettings.from(Map.of(key, "192.0.2.1:7000", "auth.allow-anyone", "true"))
                            .security()
                            .secret())
                    .isNull();
            assertThat(NodeSettings.from(Map.of(key, "192.0.2.1:7000", "auth.secret", secret))
                            .security())
                    .hasToString("users, no TLS");
        }
        assertWrong(Map.of("auth.secret", "hunter2-hunter2-hunter2-hunter2"), "Write file:PATH or env:NAME");
        assertWrong(
                Map.of("auth.secret", "file:" + Files.writeString(folder.resolve("short"), "hunter2-short")),
                "needs 24 characters");
        assertWrong(Map.of("auth.secret", "env:NO_SUCH_VARIABLE"), "no variable NO_SUCH_VARIABLE");
        assertWrong(Map.of("auth.secret", secret, "auth.allow-anyone", "true"), "contradicts");
        assertWrong(Map.of("auth.admin-password", secret), "Also set auth.secret");
        assertWrong(Map.of("tls.certificate", certificate.toString()), "Also set tls.key");
        assertWrong(
                Map.of("tls.certificate", certificate.toString(), "tls.key", otherKey.toString()),
                "is not that of the first certificate");
    }

    private static void assertWrong(Map<String, String> settings, String phrase) {
        assertThatThrownBy(() -> NodeSettings.from(settings))
                .hasMessageContaining(phrase)
                .hasMessageNotContaining("hunter2");
    }

    private static void assertRefused(String servers, Security security, String phrase) {
        assertThatThrownBy(() -> Braid.connect(servers, security).close())
                .hasMessageContaining(phrase)
                .isInstanceOfSatisfying(
                        BraidException.class,
                        e -> assertThat(e.reason()).isEqualTo(BraidException.Reason.NOT_AUTHENTICATED));
    }

    private static String plainHttp(SecureCluster cluster, String path, String host) throws IOException {
        Address address = Address.parse(cluster.http());
        try (java.net.Socket socket = new java.net.Socket(address.host(), address.port())) {
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
