package io.braid.internal.node.released;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.Security;
import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** A node with users, alone on a data folder, and clients of both protocols for it. */
final class FolderNode implements AutoCloseable {
    static final String PASSWORD = "the password of a released folder";

    final Braid braid;
    final Admin admin;

    private final List<Integer> ports = FreePorts.pick(3);
    private final Node node;

    FolderNode(Path folder, Map<String, String> more) throws IOException {
        Path password = Files.writeString(folder.resolveSibling("password"), PASSWORD);
        Map<String, String> settings = new HashMap<>(more);
        settings.put("data.dir", folder.toString());
        settings.put("node.cores", "2");
        settings.put("listen", address(0));
        settings.put("kafka.listen", address(1));
        settings.put("kafka.rebalance-delay", "0s");
        settings.put("http.listen", "none");
        settings.put("coordinators", "0@" + address(0) + ":" + ports.get(2));
        settings.put("auth.secret", "file:" + Files.writeString(folder.resolveSibling("secret"), "s".repeat(32)));
        settings.put("auth.admin-password", "file:" + password);
        node = Node.start(NodeSettings.from(settings));
        node.ready().join();
        braid = connect("admin");
        admin = braid.admin();
    }

    Braid connect(String user) {
        return Braid.connect(address(0), Security.none().withUser(user, PASSWORD));
    }

    Map<String, Object> kafkaSettings(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", address(1));
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "SCRAM-SHA-256");
        settings.put(
                "sasl.jaas.config",
                ScramLoginModule.class.getName() + " required username=\"admin\" password=\"" + PASSWORD + "\";");
        return settings;
    }

    @Override
    public void close() {
        braid.close();
        node.stop();
    }

    private String address(int index) {
        return "127.0.0.1:" + ports.get(index);
    }
}
