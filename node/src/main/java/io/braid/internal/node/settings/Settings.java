package io.braid.internal.node.settings;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.runtime.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Every setting that a node has. A test holds docs/settings.md to these declarations. */
final class Settings {
    static final int MAX_CORES = 256;

    static final Setting<Integer> NODE_ID =
            Setting.number("node.id", "0", 0, Integer.MAX_VALUE, "This node's number, unique in its cluster.");
    static final Setting<Set<Role>> NODE_ROLES = new Setting<>(
            "node.roles",
            "list",
            "broker and backup, and coordinator if it is one",
            "broker, backup, coordinator",
            "The node's jobs. It has the coordinator role exactly when its id is in `coordinators`.",
            Parsers::roles);
    static final Setting<String> NODE_RACK = new Setting<>(
            "node.rack",
            "text",
            "none",
            "up to " + Parsers.MAX_RACK_LENGTH + " characters",
            "The node's rack or zone. Replicas go to distinct racks.",
            Parsers::rack);
    static final Setting<Integer> NODE_CORES = Setting.number(
            "node.cores",
            "the available processors, up to one per 256MiB of memory",
            1,
            MAX_CORES,
            "Event-loop threads.");
    static final Setting<Path> DATA_DIR = new Setting<>(
            "data.dir",
            "path",
            "braid-data",
            "any folder",
            "Where the node keeps its data. It is made if missing, and only one node may use it.",
            Parsers::folder);
    static final Setting<Address> LISTEN = new Setting<>(
            "listen",
            "address",
            "127.0.0.1:7400",
            "HOST:PORT",
            "Where the node accepts clients and other nodes.",
            Parsers::address);
    static final Setting<Address> ADVERTISE = new Setting<>(
            "advertise",
            "address",
            "the same as listen",
            "HOST:PORT",
            "Where others reach this node. Required when `listen` is a wildcard such as `0.0.0.0:7400`.",
            Parsers::reachableAddress);
    static final Setting<Address> EXTERNAL_LISTEN = new Setting<>(
            "external.listen",
            "address",
            "none",
            "HOST:PORT",
            "A second port, for clients that reach the nodes at other addresses than the nodes reach each other.",
            Parsers::address);
    static final Setting<Address> EXTERNAL_ADVERTISE = new Setting<>(
            "external.advertise",
            "address",
            "the same as external.listen",
            "HOST:PORT",
            "Where those clients reach this node's `external.listen`.",
            Parsers::reachableAddress);
    static final Setting<Optional<Address>> HTTP_LISTEN = new Setting<>(
            "http.listen",
            "address",
            "that of listen, with the port + " + NodeSettings.HTTP_PORT_OFFSET,
            "HOST:PORT, none",
            "Where the node serves its console, metrics and health checks.",
            Parsers::addressOrNone);
    static final Setting<Optional<Address>> KAFKA_LISTEN = new Setting<>(
            "kafka.listen",
            "address",
            "on a broker, that of listen with the port + " + NodeSettings.KAFKA_PORT_OFFSET + ": 9092 for 7400",
            "HOST:PORT, none",
            "Where the broker accepts Kafka's clients.",
            Parsers::addressOrNone);
    static final Setting<Address> KAFKA_ADVERTISE = new Setting<>(
            "kafka.advertise",
            "address",
            "kafka.listen, with the host of advertise for a wildcard",
            "HOST:PORT",
            "Where Kafka's clients reach this broker.",
            Parsers::reachableAddress);
    static final Setting<Address> KAFKA_EXTERNAL_LISTEN = new Setting<>(
            "kafka.external.listen",
            "address",
            "none",
            "HOST:PORT",
            "A second port for Kafka's clients, as `external.listen` is for native ones.",
            Parsers::address);
    static final Setting<Address> KAFKA_EXTERNAL_ADVERTISE = new Setting<>(
            "kafka.external.advertise",
            "address",
            "the same as kafka.external.listen",
            "HOST:PORT",
            "Where those clients reach this broker's `kafka.external.listen`.",
            Parsers::reachableAddress);
    static final Setting<Boolean> KAFKA_AUTO_CREATE = Setting.flag(
            "kafka.auto-create",
            true,
            "Whether a Kafka client creates a topic by asking for it, as with Kafka's `auto.create.topics.enable`.");
    static final Setting<Integer> KAFKA_PARTITIONS = Setting.number(
            "kafka.partitions",
            "1",
            1,
            Limits.MAX_LANES_PER_STREAM,
            "The partitions of a topic that is created without a number.");
    static final Setting<Duration> KAFKA_REBALANCE_DELAY = Setting.time(
            "kafka.rebalance-delay",
            "3s",
            "0s",
            "5m",
            "How long a new consumer group of Kafka's classic protocol waits for more members.");
    static final Setting<List<Voter>> COORDINATORS = new Setting<>(
            "coordinators",
            "list",
            "this node alone",
            "1, 3 or 5 of ID@HOST:PORT[:RAFT_PORT]",
            "The nodes that keep the cluster's metadata, the same on every node. RAFT_PORT defaults to PORT + "
                    + Voter.RAFT_PORT_OFFSET + ".",
            Parsers::voters);
    static final Setting<Long> MEMORY = Setting.size(
            "memory",
            "the container's limit; without one 4GiB, or what the machine has",
            Units.formatBytes(Memory.LEAST_BYTES).replace(" ", ""),
            "16TiB",
            "What the node's process may take. The `braid` command makes half of it the heap, and the"
                    + " other budgets' defaults follow from it.");
    static final Setting<Long> SEGMENT_MEMORY = Setting.size(
            "segment.memory",
            "1/16 of memory",
            "1MiB",
            "1TiB",
            "Off-heap memory for recent chunks, per node. It is split over the cores, and each needs 1MiB.");
    static final Setting<Long> SEGMENT_SIZE =
            Setting.size("segment.size", "256KiB", "4KiB", "1MiB", "What a busy lane's segments grow to.");
    static final Setting<Long> GROUP_SIZE =
            Setting.size("group.size", "256MiB", "1KiB", "1TiB", "How much of a lane one group holds.");
    static final Setting<Long> REQUEST_MEMORY = Setting.size(
            "request.memory",
            "1/64 of memory",
            "1KiB",
            "1TiB",
            "Client requests taken and not yet answered, per node. Past it, the node stops reading from producers.");
    static final Setting<Long> READ_AHEAD_MEMORY = Setting.size(
            "read-ahead.memory", "1/64 of memory", "1MiB", "1TiB", "Memory for reads from replicas, per node.");
    static final Setting<Long> RESPONSE_MEMORY = Setting.size(
            "response.memory",
            "1/64 of memory",
            "1MiB",
            "1TiB",
            "Fetch responses that consumers have not taken yet, per node.");
    static final Setting<Integer> BACKUPS = Setting.number(
            "backups",
            "as many as have joined",
            1,
            1000,
            "How many backups the cluster has. No stream is created before that many, or three, have joined.");
    static final Setting<Integer> VIRTUAL_LOGS = Setting.number(
            "virtual-logs",
            "one per core",
            1,
            256,
            "Shared logs per broker for each pair of replication factor and durability.");
    static final Setting<Long> VIRTUAL_SEGMENT_SIZE = Setting.size(
            "virtual-segment.size",
            "64MiB",
            "4KiB",
            "1GiB",
            "The size at which a log seals its virtual segment and opens the next.");
    static final Setting<Long> CHECKPOINT_INTERVAL = Setting.size(
            "checkpoint.interval",
            "32MiB",
            "4KiB",
            "1TiB",
            "The most bytes written to a log between checkpoints. It bounds what a restart replays.");
    static final Setting<Duration> SYNC_WINDOW = Setting.time(
            "sync.window",
            "1s",
            "1ms",
            AwaitSync.MAX_WINDOW_MILLIS + "ms",
            "How long a backup may hold confirmed bytes before it syncs them to disk.");
    static final Setting<Duration> FAILURE_TIMEOUT = Setting.time(
            "failure.timeout",
            "3s",
            "500ms",
            "10m",
            "How long a node may be silent before it is taken for dead. A backup that holds a write up for"
                    + " two thirds of this is replaced.");
    static final Setting<Duration> REPAIR_DELAY = Setting.time(
            "repair.delay",
            "1m",
            "0ms",
            "7d",
            "How long a node may be down before its replicas are made again elsewhere. Set it on the"
                    + " coordinators.");
    static final Setting<Long> REPAIR_RATE = Setting.size(
            "repair.rate", "64MiB", "64KiB", "1TiB", "Bytes per second that a backup verifies or copies for repair.");
    static final Setting<Duration> SCRUB_INTERVAL = Setting.time(
            "scrub.interval",
            "1d",
            "1s",
            "365d",
            "How often a backup verifies all its replicas, at no more than a quarter of repair.rate.");
    static final Setting<Long> DISK_LIMIT = Setting.sizeOrNone(
            "disk.limit", "1MiB", "1024TiB", "The most that a backup's replicas may take, its reserve included.");
    static final Setting<Duration> CLEANER_INTERVAL = Setting.time(
            "cleaner.interval",
            "2s",
            "10ms",
            "1h",
            "How often an idle log looks for something to expire, clean or index.");
    static final Setting<Duration> CLEANER_DEADLINE = Setting.time(
            "cleaner.deadline",
            "7d",
            "1s",
            "3650d",
            "By when deleted and expired records are off the disks, however much must be rewritten for that.");
    static final Setting<Long> CLEANER_RATE = Setting.size(
            "cleaner.rate",
            "128MiB",
            "64KiB",
            "1TiB",
            "Bytes per second that a step of cleaning or indexing reads and writes.");
    static final Setting<Boolean> BALANCE_AUTO = Setting.flag(
            "balance.auto",
            true,
            "Whether logs and lanes move by themselves to even out load. Set it on the coordinators.");

    static final Setting<Boolean> PLACEMENT_PIN = Setting.flag(
            "placement.pin",
            false,
            "Whether each core is held to a CPU. Set it only for a node that has its CPUs to itself.");
    static final Setting<Boolean> PLACEMENT_ADAPT = Setting.flag(
            "placement.adapt",
            true,
            "Whether connections and logs move between cores, and pinned cores between CPUs, as traffic asks.");

    static final List<Setting<?>> ALL = List.of(
            NODE_ID,
            NODE_ROLES,
            NODE_RACK,
            NODE_CORES,
            PLACEMENT_PIN,
            PLACEMENT_ADAPT,
            DATA_DIR,
            LISTEN,
            ADVERTISE,
            EXTERNAL_LISTEN,
            EXTERNAL_ADVERTISE,
            HTTP_LISTEN,
            KAFKA_LISTEN,
            KAFKA_ADVERTISE,
            KAFKA_EXTERNAL_LISTEN,
            KAFKA_EXTERNAL_ADVERTISE,
            KAFKA_AUTO_CREATE,
            KAFKA_PARTITIONS,
            KAFKA_REBALANCE_DELAY,
            SecurityKeys.SECRET,
            SecurityKeys.ADMIN_PASSWORD,
            SecurityKeys.ALLOW_ANYONE,
            SecurityKeys.CERTIFICATE,
            SecurityKeys.KEY,
            SecurityKeys.AUTHORITY,
            SecurityKeys.CLIENT_CERTIFICATES,
            SecurityKeys.HTTP_HOSTS,
            SecurityKeys.MAX_CONNECTIONS,
            COORDINATORS,
            BACKUPS,
            MEMORY,
            SEGMENT_MEMORY,
            SEGMENT_SIZE,
            GROUP_SIZE,
            REQUEST_MEMORY,
            READ_AHEAD_MEMORY,
            RESPONSE_MEMORY,
            VIRTUAL_LOGS,
            VIRTUAL_SEGMENT_SIZE,
            CHECKPOINT_INTERVAL,
            SYNC_WINDOW,
            FAILURE_TIMEOUT,
            REPAIR_DELAY,
            REPAIR_RATE,
            SCRUB_INTERVAL,
            DISK_LIMIT,
            CLEANER_INTERVAL,
            CLEANER_DEADLINE,
            CLEANER_RATE,
            BALANCE_AUTO);

    private Settings() {}

    /** Finds the setting that {@code naming} calls {@code name}, or refuses with the nearest name. */
    static Setting<?> named(String name, Function<Setting<?>, String> naming, String source) {
        for (Setting<?> setting : ALL) {
            if (naming.apply(setting).equalsIgnoreCase(name)) {
                return setting;
            }
        }
        String nearest = Collections.min(
                ALL.stream().map(naming).toList(), Comparator.comparingDouble(known -> unlikeness(name, known)));
        throw new SettingsException("'" + name + "' (from " + source + ") is not a setting. Did you mean '" + nearest
                + "'? docs/settings.md lists them all.");
    }

    /** The edit distance as a share of the longer name, so that "cores" is nearer to "node.cores" than to "listen". */
    private static double unlikeness(String typed, String known) {
        String from = typed.toLowerCase(Locale.ROOT);
        String to = known.toLowerCase(Locale.ROOT);
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int substitution = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(substitution, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return (double) row[to.length()] / Math.max(from.length(), to.length());
    }
}
