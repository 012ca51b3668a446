package io.braid.internal.node;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A node's data folder, held against other processes for as long as it is open.
 *
 * <pre>
 * lock                 locked while a node runs
 * identity.properties  see {@link Identity}
 * replicas/            the backup's files
 * coordinator/         the Raft log and snapshots
 * </pre>
 */
final class DataDirectory implements Closeable {
    static final String LOCK = "lock";
    static final String IDENTITY = "identity.properties";
    static final String REPLICAS = "replicas";
    static final String COORDINATOR = "coordinator";

    private static final String VERSION = "1";

    /** Closing any channel to a file drops the process's lock on it, so a second node here must not even open it. */
    private static final Set<Path> HELD_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;
    private volatile Identity identity;

    private DataDirectory(Path root, FileChannel lock, int nodeId) throws IOException {
        this.root = root;
        this.lock = lock;
        if (Files.exists(root.resolve(IDENTITY))) {
            identity = read(root);
        } else if (Files.exists(replicas()) || Files.exists(coordinator())) {
            throw refusal("has data but no " + IDENTITY + ". Restore that file, or give this node an empty folder.");
        } else {
            identity = new Identity(nodeId, UUID.randomUUID().toString(), "", "");
        }
        if (identity.nodeId() != nodeId) {
            throw refusal("belongs to node " + identity.nodeId() + ", not to node " + nodeId
                    + ". Correct node.id or data.dir.");
        }
    }

    static DataDirectory open(Path path, int nodeId) throws IOException {
        Path root = Files.createDirectories(path).toRealPath();
        if (!HELD_IN_THIS_PROCESS.add(root)) {
            throw inUse(root);
        }
        FileChannel lock = null;
        try {
            lock = FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw inUse(root);
            }
            return new DataDirectory(root, lock, nodeId);
        } catch (IOException | RuntimeException e) {
            if (lock != null) {
                lock.close();
            }
            HELD_IN_THIS_PROCESS.remove(root);
            throw e;
        }
    }

    static boolean isHeldInThisProcess(Path path) throws IOException {
        return HELD_IN_THIS_PROCESS.contains(path.toRealPath());
    }

    Identity identity() {
        return identity;
    }

    Path replicas() {
        return root.resolve(REPLICAS);
    }

    Path coordinator() {
        return root.resolve(COORDINATOR);
    }

    /** A sentence about this folder that goes on with {@code fault}. */
    NodeException refusal(String fault) {
        return refusal(root, fault);
    }

    private static NodeException refusal(Path root, String fault) {
        return new NodeException("The data folder " + root + " " + fault);
    }

    /** Replaces the identity in one synced step. */
    void store(Identity next) throws IOException {
        String text = "version=%s\nnode=%s\ndirectory=%s\ncluster=%s\nvoters=%s\n"
                .formatted(VERSION, next.nodeId(), next.directoryId(), next.clusterId(), next.voters());
        Path temporary = root.resolve(IDENTITY + ".new");
        Files.writeString(temporary, text);
        sync(temporary);
        Files.move(temporary, root.resolve(IDENTITY), StandardCopyOption.ATOMIC_MOVE);
        sync(root);
        identity = next;
    }

    /** Makes a subfolder that is still there after a power failure. */
    Path create(Path folder) throws IOException {
        Files.createDirectories(folder);
        sync(root);
        return folder;
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD_IN_THIS_PROCESS.remove(root);
    }

    private static NodeException inUse(Path root) {
        return new NodeException("The data folder " + root
                + " is in use by another node. Stop that node, or set data.dir to another folder.");
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    static Identity read(Path root) throws IOException {
        Properties stored = new Properties();
        try (InputStream in = Files.newInputStream(root.resolve(IDENTITY))) {
            stored.load(in);
            String version = stored.getProperty("version");
            if (version != null && !version.equals(VERSION)) {
                throw refusal(
                        root,
                        "has format version " + version + ", which only a later release reads. Upgrade this node.");
            }
            return new Identity(
                    Integer.parseInt(stored.getProperty("node", "")),
                    UUID.fromString(stored.getProperty("directory", "")).toString(),
                    UUID.fromString(stored.getProperty("cluster", "")).toString(),
                    // Older folders have each voter's address after its id.
                    stored.getProperty("voters", "").replaceAll("@[^,]*", ""));
        } catch (IllegalArgumentException e) {
            throw refusal(
                    root, "has a damaged " + IDENTITY + ". Restore that file, or give this node an empty folder.");
        }
    }
}
