package io.braid.internal.backup;

import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The backup role: it keeps replicas of virtual segments and the fences of their logs in one folder. */
public final class Backup implements AutoCloseable {
    private final Storage storage;
    private final Logs logs;
    private final Counter repairedBytes;
    private final Counter scrubbedBytes;
    private final QueueBudget writes;
    private final QueueBudget reads;
    private volatile @Nullable Restores restores;
    private volatile @Nullable Scrub scrub;
    private @Nullable Inventory inventory;
    private @Nullable Sweeper sweeper;

    private Backup(Storage storage, Logs logs, MeterRegistry meters) {
        this.storage = storage;
        this.logs = logs;
        this.writes = new QueueBudget("writes", storage.config().queueBytes());
        this.reads = new QueueBudget("reads", storage.config().queueBytes());
        this.repairedBytes = Counter.builder("braid.backup.repaired.bytes")
                .description("Bytes of entries that restores have written")
                .register(meters);
        this.scrubbedBytes = Counter.builder("braid.backup.scrubbed.bytes")
                .description("Bytes of entries that the scrub has verified")
                .register(meters);
    }

    /** Takes stock of the folder, without scanning any replica. Refuses the files of a later release. */
    public static Backup open(BackupConfig config, Disk disk, BackupThreads threads, MeterRegistry meters)
            throws IOException {
        Counter writtenBytes = Counter.builder("braid.backup.written.bytes")
                .description("Bytes of entries appended to replicas")
                .register(meters);
        Health health = new Health(threads);
        Space space = new Space(config, disk, threads.syncer());
        Losses losses = new Losses(disk, config.bootId(), threads.syncer(), health);
        Storage storage = new Storage(
                config,
                disk,
                threads,
                new Catalog(disk, space),
                space,
                new Readers(threads),
                health,
                losses,
                writtenBytes,
                new AtomicLong(),
                Timer.builder("braid.backup.sync")
                        .description("Time that the disk takes to sync a replica")
                        .register(meters));
        Logs logs = new Logs(storage);
        try {
            logs.open();
        } catch (IOException e) {
            storage.catalog().close();
            throw e;
        }
        space.measure();
        Backup backup = new Backup(storage, logs, meters);
        backup.register(meters);
        return backup;
    }

    /** An endpoint for the calls of {@code core}, which also gets the replies. */
    public Endpoint endpoint(Loop core) {
        return new BackupEndpoint(core, storage, logs, writes, reads, () -> restores);
    }

    /** What it may have lost since it last started. Every run says so again until one has been started. */
    public Register.Loss loss() {
        return storage.losses().found();
    }

    /**
     * Starts the backup's own work. Call it on {@code loop}, to which the endpoints belong, once the coordinator has
     * recorded {@link #loss}, and before any request is served.
     */
    public void start(
            Loop loop, Endpoint coordinator, Function<NodeAddress, Endpoint> otherBackups, Register.Result registered) {
        // Each writer waits for the marker before it takes its first request.
        storage.threads()
                .writers()
                .forEach(writer -> writer.execute(() -> storage.losses().begin(registered)));
        Restores newRestores = new Restores(storage, logs, new Sources.Peers(loop, otherBackups), repairedBytes);
        restores = newRestores;
        Verdicts verdicts = new Verdicts(storage.config().nodeId(), coordinator, storage.catalog(), logs, newRestores);
        Resolver resolver = new Resolver(loop, storage.catalog(), verdicts);
        storage.catalog().onOpenReplica(resolver::wake);
        resolver.wake();
        sweeper = new Sweeper(loop, storage.catalog(), verdicts);
        newRestores.afterEach(sweeper::sweepLater);
        inventory = new Inventory(loop, coordinator, storage, verdicts, newRestores);
        inventory.pollDamaged();
        Scrub newScrub = new Scrub(loop, storage, inventory, scrubbedBytes);
        scrub = newScrub;
        newScrub.start();
    }

    /** Replicas may have been dropped while the coordinator heard nothing. Call it on the loop of {@link #start}. */
    public void onBackInTouch() {
        Optional.ofNullable(inventory).ifPresent(Inventory::catchUp);
    }

    /** Takes {@link Heartbeat.Result#drops} from each heartbeat. Call it on the loop of {@link #start}. */
    public void onDrops(long drops) {
        if (sweeper != null) {
            sweeper.onDrops(drops);
        }
    }

    /** What is left of the limit or of the device, with the reserve. Any thread may ask, and never waits. */
    public long freeBytes() {
        return storage.space().freeBytes();
    }

    /** Whether chunks are refused, or soon will be. Any thread may ask. */
    public boolean diskFull() {
        return storage.space().isFull();
    }

    /** Whether the disk hangs, or has failed a write or sync of late. Any thread may ask. */
    public boolean diskFailing() {
        return storage.health().isFailing() || storage.losses().cannotMark();
    }

    /**
     * Those known to be missing, short, corrupt or failed. When they are more than a heartbeat takes, each call goes on
     * where the last ended. Any thread may ask.
     */
    public long[] damagedSegments() {
        return storage.catalog().nextDamaged(Heartbeat.MAX_DAMAGED_SEGMENTS).stream()
                .mapToLong(ReplicaId::segmentId)
                .toArray();
    }

    /**
     * Syncs and closes the files on the calling thread, which nobody may interrupt. The cores and the backup's loops
     * must have stopped.
     */
    @Override
    public void close() {
        Optional.ofNullable(restores).ifPresent(Restores::close);
        Optional.ofNullable(scrub).ifPresent(Scrub::close);
        logs.close();
        storage.catalog().close();
        storage.losses().close();
    }

    private void register(MeterRegistry meters) {
        Gauge.builder("braid.backup.unsynced.bytes", storage.unsyncedBytes()::get)
                .description("Bytes that are written, and not yet synced")
                .register(meters);
        Gauge.builder("braid.backup.queued.bytes", writes::queuedBytes)
                .description("Bytes that wait to be written")
                .register(meters);
        Gauge.builder("braid.backup.used.bytes", storage.space()::usedBytes)
                .description("Bytes in the files of replicas")
                .register(meters);
        Gauge.builder("braid.backup.free.bytes", this::freeBytes)
                .description("What is left of the disk or of disk.limit")
                .register(meters);
        Gauge.builder("braid.backup.replicas", storage.catalog()::size)
                .description("Open and sealed replicas")
                .register(meters);
        Gauge.builder("braid.backup.damaged", () -> storage.catalog().damaged().count())
                .description("Replicas known to be missing, short, corrupt or failed")
                .register(meters);
    }
}
