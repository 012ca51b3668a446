package io.braid.internal.compat.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Permission;
import io.braid.client.StreamConfig;
import io.braid.internal.node.access.SecureCluster;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;

/** A node in this process with TLS and users. Three are {@code owner}, {@code neighbour} and {@code nobody}. */
final class Secured {
    static final String OWN = "private";
    private static Secured shared;

    final SecureCluster cluster;

    private Secured() throws IOException {
        cluster = new SecureCluster(
                Files.createTempDirectory(Files.createDirectories(Path.of("target")), "secure")
                        .toAbsolutePath(),
                1,
                Map.of());
        cluster.addUser("owner", OWN, Permission.ADMIN);
        cluster.addUser("neighbour", "next-door", Permission.ADMIN);
        cluster.addUser("nobody", "");
        cluster.admin().admin().createStreams(List.of(OWN, "next-door"), StreamConfig.defaults());
    }

    static synchronized SecureCluster cluster() throws IOException {
        if (shared == null) {
            shared = new Secured();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.cluster::close));
        }
        return shared.cluster;
    }

    /** The settings of Apache's clients. */
    static Map<String, Object> settings(String mechanism, String user, String password) throws IOException {
        String module = mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                cluster().kafka(),
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                cluster().folder.resolve("ca.pem").toString(),
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                "org.apache.kafka.common.security.%s required username=\"%s\" password=\"%s\";"
                        .formatted(module, user, password)));
    }

    /** Over TLS. Without a {@code user} it has not logged in. */
    static Line line(String user) throws Exception {
        Address node = Address.parse(cluster().kafka());
        Line line = new Line(cluster().sslContext().getSocketFactory().createSocket(node.host(), node.port()));
        if (user != null) {
            line.ask(new SaslHandshakeRequestData().setMechanism("PLAIN"));
            SaslAuthenticateResponseData answer = line.ask(new SaslAuthenticateRequestData().setAuthBytes(plain(user)));
            assertThat(answer.errorCode()).isZero();
        }
        return line;
    }

    static byte[] plain(String user) {
        return ("\0" + user + "\0" + SecureCluster.PASSWORD).getBytes(UTF_8);
    }
}
