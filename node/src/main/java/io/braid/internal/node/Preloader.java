package io.braid.internal.node;

import io.braid.internal.backup.Backup;
import io.braid.internal.broker.Broker;
import io.braid.internal.kafka.Gateway;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.wire.Wire;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads the data path's classes while a node is still idle. Its first log would otherwise load them on a core, with
 * producers waiting.
 */
final class Preloader {
    private static final Logger LOG = LoggerFactory.getLogger(Preloader.class);
    private static final AtomicBoolean DONE = new AtomicBoolean();

    private Preloader() {}

    /** Blocks, the first time in a process. */
    static void run(boolean speaksKafka) {
        if (DONE.getAndSet(true)) {
            return;
        }
        for (MessageType type : MessageType.values()) {
            Wire.describe(type.requestClass());
            Wire.describe(type.responseClass());
        }
        try {
            for (Class<?> member : List.of(Broker.class, Backup.class, Wire.class)) {
                loadJarOf(member);
            }
            if (speaksKafka) {
                Gateway.loadCodec();
                loadJarOf(Gateway.class);
            }
        } catch (IOException | URISyntaxException | ClassNotFoundException | RuntimeException | LinkageError e) {
            LOG.debug("The remaining classes are loaded as they are needed.", e);
        }
    }

    private static void loadJarOf(Class<?> member) throws IOException, URISyntaxException, ClassNotFoundException {
        CodeSource source = member.getProtectionDomain().getCodeSource();
        Path jar = source == null ? null : Path.of(source.getLocation().toURI());
        if (jar == null || !Files.isRegularFile(jar)) {
            return;
        }
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (String file : zip.stream().map(ZipEntry::getName).toList()) {
                if (file.matches("io/braid/internal/[\\w/$]+\\.class")) {
                    Class.forName(file.replace(".class", "").replace('/', '.'), true, member.getClassLoader());
                }
            }
        }
    }
}
