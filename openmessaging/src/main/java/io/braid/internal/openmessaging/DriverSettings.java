package io.braid.internal.openmessaging;

import io.braid.client.Compression;
import io.braid.client.Durability;
import io.braid.client.Security;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A driver's YAML file. Ranges are checked here, so that a mistake is named by its key before anything is created. */
public record DriverSettings(
        String servers,
        Security security,
        int clients,
        StreamConfig stream,
        Compression compression,
        int chunkBytes,
        Duration linger,
        long producerBufferBytes,
        boolean shareProducers,
        long consumerBufferBytes,
        Duration commitInterval,
        boolean cleanUp) {
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;
    private static final long TIB = 1L << 40;

    /** @throws IllegalArgumentException with the file's name and the first mistake in it */
    public static DriverSettings read(Path file) throws IOException {
        try {
            if (Files.size(file) > MIB) {
                throw new IllegalArgumentException("A driver's file may have at most 1 MiB.");
            }
            return parse(Files.readString(file));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    static DriverSettings parse(String yaml) {
        SettingsFile file = new SettingsFile(yaml);
        // The framework reads these two from the same file.
        file.text("name");
        file.text("driverClass");
        DriverSettings settings = new DriverSettings(
                file.text("servers").orElse(""),
                security(file),
                file.count("clients", 1, 1024).orElse(1),
                streamConfig(file),
                file.choice("compression", Compression.class).orElse(Compression.NONE),
                file.count("chunkBytes", 64, MIB).orElse(64 * KIB),
                Duration.ofMillis(file.number("lingerMillis", 0, 60_000).orElse(1L)),
                file.number("producerBufferBytes", KIB, TIB).orElse(32L * MIB),
                file.flag("shareProducers").orElse(false),
                file.number("consumerBufferBytes", KIB, TIB).orElse(32L * MIB),
                Duration.ofMillis(file.number("commitMillis", 10, 3_600_000).orElse(1000L)),
                file.flag("cleanUp").orElse(true));
        file.refuseUnknownKeys();
        if (settings.servers.isBlank()) {
            throw new IllegalArgumentException("servers is missing. Give HOST:PORT, or several with commas between.");
        }
        return settings;
    }

    private static Security security(SettingsFile file) {
        Optional<String> user = file.text("user");
        Optional<Path> password = file.text("passwordFile").map(Path::of);
        if (user.isPresent() != password.isPresent()) {
            throw new IllegalArgumentException("user and passwordFile go together. Give both or neither.");
        }
        Security tls = file.text("caFile")
                .map(Path::of)
                .map(Security.none()::withAuthority)
                .orElse(Security.none());
        return user.map(name -> tls.withUser(name, password.orElseThrow())).orElse(tls);
    }

    private static StreamConfig streamConfig(SettingsFile file) {
        // Never the cluster's default, which would measure fewer copies on a small cluster without saying so.
        int replicas = file.count("replicas", 1, 5).orElse(3);
        return StreamConfig.defaults()
                .withReplicas(replicas)
                .withMinReplicas(file.count("minReplicas", 1, replicas).orElse(Math.min(2, replicas)))
                .withDurability(file.choice("durability", Durability.class).orElse(Durability.REPLICATED))
                .withActiveGroups(file.count("activeGroups", 1, 16_384).orElse(1))
                .withVirtualLogs(file.count("virtualLogs", 0, 16_384).orElse(0));
    }
}
