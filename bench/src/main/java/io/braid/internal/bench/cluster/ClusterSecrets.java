package io.braid.internal.bench.cluster;

import io.braid.client.Braid;
import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.client.Security;
import io.braid.internal.node.access.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** The certificates and passwords of one cluster on loopback. They go when its data does. */
final class ClusterSecrets {
    private static final Duration VALIDITY = Duration.ofDays(30);
    private static final String USER = "load";

    private final Path folder;

    ClusterSecrets(Path dataFolder) throws IOException {
        // Only its owner may look into a temporary folder.
        folder = Files.createTempDirectory(dataFolder, "secrets-").toAbsolutePath();
        Authority authority = new Authority(VALIDITY);
        Authority.Issued node = authority.issue("node", List.of("localhost", "127.0.0.1"), VALIDITY);
        Files.writeString(folder.resolve("ca.pem"), authority.own().certificate());
        Files.writeString(folder.resolve("node.pem"), node.certificate());
        Files.writeString(folder.resolve("node.key"), node.key());
        Files.writeString(folder.resolve("secret"), UUID.randomUUID().toString());
        Files.writeString(folder.resolve("admin.password"), UUID.randomUUID().toString());
    }

    List<String> nodeSettings() {
        return List.of(
                "tls.authority=" + folder.resolve("ca.pem"),
                "tls.certificate=" + folder.resolve("node.pem"),
                "tls.key=" + folder.resolve("node.key"),
                "auth.secret=file:" + folder.resolve("secret"),
                "auth.admin-password=file:" + folder.resolve("admin.password"));
    }

    /** Stores a user who may use only the load's streams, since the built-in admin's requests are not checked. */
    Security createUser(String servers) {
        Security tls = Security.none().withAuthority(folder.resolve("ca.pem"));
        String password = UUID.randomUUID().toString();
        try (Braid braid = Braid.connect(servers, tls.withUser("admin", folder.resolve("admin.password")))) {
            braid.admin().users().create(USER, password);
            braid.admin().users().grant(USER, Resource.streams("perf-"), Permission.ADMIN);
        }
        return tls.withUser(USER, password);
    }
}
