package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Permission;
import io.braid.client.Producer;
import io.braid.client.Resource;
import io.braid.client.Security;
import io.braid.client.Start;
import io.braid.client.Users;
import io.braid.internal.node.access.Authority;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A cluster with TLS, a stream "in" with some records, an empty one "out", and a user "job" who has only what the docs
 * name for copying the one to the other exactly once.
 */
public final class SecureCluster implements AutoCloseable {
    public static final List<String> VALUES = List.of("a", "b", "c");

    private final Path folder;
    private final EmbeddedCluster cluster;
    private final Braid braid;

    public SecureCluster(Path folder) throws IOException {
        this.folder = folder;
        Authority authority = new Authority(Duration.ofDays(1));
        Authority.Issued node = authority.issue("node", List.of("127.0.0.1"), Duration.ofDays(1));
        cluster = EmbeddedCluster.start(
                1,
                Map.of(
                        "auth.secret", "file:" + write("secret", "the secret of a cluster in a test"),
                        "auth.admin-password", "file:" + write("admin.password", "admin's password"),
                        "tls.certificate", write("node.pem", node.certificate()),
                        "tls.key", write("node.key", node.key()),
                        "tls.authority", write("ca.pem", authority.own().certificate())));
        braid = Braid.connect(
                servers(), Security.none().withAuthority(authorityFile()).withUser("admin", "admin's password"));
        write("job.password", "the job's password");
        Users users = braid.admin().users();
        users.create("job", "the job's password");
        users.grant("job", Resource.stream("in"), Permission.READ);
        users.grant("job", Resource.consumerGroup("copiers"), Permission.READ);
        users.grant("job", Resource.stream("out"), Permission.WRITE);
        users.grant("job", Resource.transactionalIds("copy/"), Permission.WRITE);
        braid.admin().createStream("in");
        braid.admin().createStream("out");
        try (Producer producer = braid.producer().build()) {
            VALUES.forEach(value -> producer.send("in", null, value.getBytes(UTF_8)));
        }
    }

    public String servers() {
        return cluster.servers();
    }

    public Path authorityFile() {
        return folder.resolve("ca.pem");
    }

    public Path passwordFile() {
        return folder.resolve("job.password");
    }

    public Braid asAdmin() {
        return braid;
    }

    /** The first committed values of "out". It waits until there are as many as "in" has. */
    public List<String> copied() {
        List<String> values = new ArrayList<>();
        try (Consumer consumer =
                braid.consumer().streams("out").from(Start.earliest()).build()) {
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(Streams.text(record.value())));
                return values.size() >= VALUES.size();
            });
        }
        return values;
    }

    @Override
    public void close() {
        braid.close();
        cluster.close();
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }
}
