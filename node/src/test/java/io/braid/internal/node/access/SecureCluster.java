package io.braid.internal.node.access;

import io.braid.client.Braid;
import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.client.Security;
import io.braid.client.SendException;
import io.braid.client.Users;
import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;

/** Nodes in this process with TLS and users, and their files in a temporary folder. */
public final class SecureCluster implements AutoCloseable {
    public static final String PASSWORD = "a password of the tests";
    public static final Duration VALIDITY = Duration.ofDays(1);

    private static final String SECRET = "the secret of the tests' cluster";
    private static final int PORTS = 4;

    public final Path folder;
    public final Authority authority = new Authority(VALIDITY);
    private final List<Integer> ports;
    private final int count;
    private final Map<String, String> more;
    private final List<Node> nodes = new ArrayList<>();
    private final ArrayDeque<Braid> clients = new ArrayDeque<>();
    private Braid admin;

    /** An empty value among {@code more} takes that setting out. */
    public SecureCluster(Path folder, int count, Map<String, String> more) {
        this.folder = folder;
        this.count = count;
        this.more = more;
        this.ports = FreePorts.pick(PORTS * (count + 1));
        write("ca.pem", authority.own().certificate());
        write("secret", SECRET + "\n");
        write("password", PASSWORD + "\r\n");
        write("node", authority.issue("node", List.of("127.0.0.1"), VALIDITY));
        write("client", authority.issue("client", List.of(), VALIDITY));
        start();
    }

    /** One more than the cluster has is a node that can be started beside it. */
    public Map<String, String> settings(int id) {
        Map<String, String> settings = new HashMap<>();
        settings.put("node.id", Integer.toString(id));
        settings.put("node.cores", "2");
        settings.put("data.dir", folder.resolve("node-" + id).toString());
        settings.put("listen", address(id));
        settings.put("kafka.listen", address(id, 1));
        settings.put("http.listen", address(id, 2));
        settings.put("kafka.rebalance-delay", "0s");
        settings.put(
                "coordinators",
                IntStream.range(0, count < 3 ? 1 : 3)
                        .mapToObj(voter -> voter + "@" + address(voter) + ":" + ports.get(PORTS * voter + 3))
                        .collect(Collectors.joining(",")));
        settings.put("auth.secret", "file:" + folder.resolve("secret"));
        settings.put("auth.admin-password", "file:" + folder.resolve("password"));
        settings.put("tls.certificate", folder.resolve("node.pem").toString());
        settings.put("tls.key", folder.resolve("node.key").toString());
        settings.put("tls.authority", folder.resolve("ca.pem").toString());
        settings.putAll(more);
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    public String address(int id) {
        return address(id, 0);
    }

    public String kafka() {
        return address(0, 1);
    }

    public String http() {
        return address(0, 2);
    }

    public String raft() {
        return address(0, 3);
    }

    public Security tls() {
        return "".equals(more.get("tls.certificate"))
                ? Security.none()
                : Security.none().withAuthority(folder.resolve("ca.pem"));
    }

    public Security as(String user) {
        Security security = tls().withUser(user, folder.resolve("password"));
        return more.containsKey("tls.client-certificates")
                ? security.withCertificate(folder.resolve("client.pem"), folder.resolve("client.key"))
                : security;
    }

    public Braid admin() {
        admin = admin != null ? admin : connect("admin");
        return admin;
    }

    /** Creates a user with that permission on the streams, consumer groups and transactional ids of a prefix. */
    public void addUser(String user, String prefix, Permission... permissions) {
        Users users = admin().admin().users();
        users.create(user, PASSWORD);
        for (Permission permission : permissions) {
            users.grant(user, Resource.streams(prefix), permission);
            if (permission != Permission.CREATE) {
                users.grant(user, Resource.consumerGroups(prefix), permission);
                users.grant(user, Resource.transactionalIds(prefix), permission);
            }
        }
    }

    /** It is closed with the cluster. */
    public Braid connect(String user) {
        clients.push(Braid.connect(address(count - 1), as(user)));
        return clients.element();
    }

    public SSLContext sslContext() throws Exception {
        return ((JdkSslContext) SslContextBuilder.forClient()
                        .trustManager(folder.resolve("ca.pem").toFile())
                        .build())
                .context();
    }

    public void write(String name, Authority.Issued issued) {
        write(name + ".pem", issued.certificate());
        write(name + ".key", issued.key());
    }

    public Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void restart() {
        close();
        start();
    }

    @Override
    public void close() {
        for (Braid client : clients) {
            try {
                client.close();
            } catch (SendException refusedOnPurpose) {
                // A test has seen that record fail.
            }
        }
        clients.clear();
        admin = null;
        nodes.forEach(Node::stop);
        nodes.clear();
    }

    private void start() {
        IntStream.range(0, count).forEach(id -> nodes.add(Node.start(NodeSettings.from(settings(id)))));
        nodes.forEach(node -> node.ready().join());
    }

    private String address(int id, int kind) {
        return "127.0.0.1:" + ports.get(PORTS * id + kind);
    }
}
