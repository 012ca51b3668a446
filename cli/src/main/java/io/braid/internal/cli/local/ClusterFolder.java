package io.braid.internal.cli.local;

import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.node.view.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The folder of a local cluster, held by one {@code braid local} at a time. It remembers the layout and settings. */
final class ClusterFolder implements Closeable {
    private static final String MEMORY_FILE = "local.properties";
    private static final String CLUSTER_FILE = "cluster.json";
    private static final String SETTING_PREFIX = "set.";

    private final Path path;
    private final FileChannel lock;

    /** What an earlier run left. {@code settings} are those it was given with {@code --set}. */
    record Memory(Layout layout, Map<String, String> settings) {}

    private ClusterFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static ClusterFolder hold(Path path) throws IOException {
        Files.createDirectories(path);
        FileChannel lock =
                FileChannel.open(path.resolve("local.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new CommandException(
                    "Another 'braid local' holds the folder " + path + ". Stop it, or choose another --dir.");
        }
        return new ClusterFolder(path, lock);
    }

    static Path dataDirectory(Path path, int nodeId) {
        return path.resolve("node-" + nodeId);
    }

    /** Returns null when no cluster has run in {@code path}. */
    static @Nullable Memory recall(Path path) throws IOException {
        Path file = path.resolve(MEMORY_FILE);
        if (!Files.exists(file)) {
            return null;
        }
        Properties saved = new Properties();
        try {
            saved.load(new StringReader(Files.readString(file)));
            Map<String, String> settings = saved.stringPropertyNames().stream()
                    .filter(name -> name.startsWith(SETTING_PREFIX))
                    .collect(Collectors.toMap(name -> name.substring(SETTING_PREFIX.length()), saved::getProperty));
            return new Memory(
                    new Layout(
                            number(saved, "nodes", 1, Layout.MAX_PROCESSES),
                            number(saved, "backups", 0, Layout.MAX_PROCESSES),
                            number(saved, "port", 1, Layout.MAX_PORT)),
                    settings);
        } catch (IllegalArgumentException e) {
            throw new CommandException(
                    file + " is damaged. Remove it, and give the cluster's --nodes, --backups and --port again.");
        }
    }

    void remember(Memory memory) throws IOException {
        Properties saved = new Properties();
        saved.setProperty("nodes", Integer.toString(memory.layout().nodes()));
        saved.setProperty("backups", Integer.toString(memory.layout().backups()));
        saved.setProperty("port", Integer.toString(memory.layout().port()));
        memory.settings().forEach((key, value) -> saved.setProperty(SETTING_PREFIX + key, value));
        StringWriter text = new StringWriter();
        saved.store(text, "What 'braid local' resumes in this folder");
        replace(MEMORY_FILE, text.toString());
    }

    void describe(Layout layout, List<NodeProcess> processes) throws IOException {
        List<Json> nodes = processes.stream()
                .map(node -> new Json()
                        .with("id", node.id())
                        .with("pid", node.pid())
                        .with("dir", dataDirectory(path, node.id()).toString())
                        .with("log", log(node.id()).toString())
                        .with("address", layout.address(node.id()))
                        .with("kafka", layout.kafkaAddress(node.id()))
                        .with("http", layout.httpAddress(node.id()))
                        .with("roles", layout.roles(node.id()))
                        .with("command", node.command()))
                .toList();
        replace(CLUSTER_FILE, Json.format(new Json().with("nodes", nodes)) + "\n");
    }

    Path log(int nodeId) {
        return path.resolve("node-" + nodeId + ".log");
    }

    Path clusterFile() {
        return path.resolve(CLUSTER_FILE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    /** A reader sees the old text or the new, never a part. */
    private void replace(String name, String text) throws IOException {
        Path draft = path.resolve(name + ".new");
        Files.writeString(
                draft, text, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.DSYNC);
        Files.move(draft, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private static int number(Properties saved, String name, int min, int max) {
        int number = Integer.parseInt(saved.getProperty(name, "").strip());
        if (number < min || number > max) {
            throw new IllegalArgumentException(name);
        }
        return number;
    }
}
