package io.braid.internal.backup;

import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** The backup role: it keeps replicas of virtual segments and the fences of their logs in one folder. */
public final class Backup implements AutoCloseable {
    private final Storage storage;
    private final Logs logs;
    private final FreeSpace freeSpace;
    private final QueueBudget writes = new QueueBudget("writes");
    private final QueueBudget reads = new QueueBudget("reads");

    private Backup(Storage storage, Logs logs) {
        this.storage = storage;
        this.logs = logs;
        this.freeSpace = new FreeSpace(storage.disk(), storage.threads().syncer());
    }

    /** Takes stock of the folder, without scanning any replica. Refuses the files of a later release. */
    public static Backup open(BackupConfig config, Disk disk, BackupThreads threads, MeterRegistry meters)
            throws IOException {
        Counter writtenBytes = Counter.builder("braid.backup.written.bytes")
                .description("Bytes of entries appended to replicas")
                .register(meters);
        Storage storage = new Storage(config, disk, threads, new Catalog(disk), writtenBytes, new AtomicLong());
        Logs logs = new Logs(storage);
        try {
            logs.open();
        } catch (IOException e) {
            storage.catalog().close();
            throw e;
        }
        Backup backup = new Backup(storage, logs);
        backup.register(meters);
        return backup;
    }

    /** An endpoint for the calls of {@code core}, which also gets the replies. */
    public Endpoint endpoint(Loop core) {
        return new BackupEndpoint(core, storage, logs, writes, reads);
    }

    /** Begins to ask, on {@code loop}, which open replicas to seal or delete. {@code coordinator} is of that loop. */
    public void start(Loop loop, Endpoint coordinator) {
        Resolver resolver = new Resolver(loop, coordinator, storage, logs);
        storage.catalog().onOpenReplica(resolver::wake);
        resolver.wake();
    }

    /** A recent measurement. Any thread may ask, and never waits. */
    public long freeBytes() {
        return freeSpace.bytes();
    }

    /** Syncs and closes the files on the calling thread. The cores and the backup's loops must have stopped. */
    @Override
    public void close() {
        logs.close();
        storage.catalog().close();
    }

    private void register(MeterRegistry meters) {
        Gauge.builder("braid.backup.unsynced.bytes", storage.unsyncedBytes()::get)
                .description("Bytes that are written, and not yet synced")
                .register(meters);
        Gauge.builder("braid.backup.queued.bytes", writes::queuedBytes)
                .description("Bytes that wait to be written")
                .register(meters);
        Gauge.builder("braid.backup.replicas", storage.catalog()::size)
                .description("Open and sealed replicas")
                .register(meters);
        Gauge.builder("braid.backup.damaged", storage.catalog()::damaged)
                .description("Replicas and fences known to be short, corrupt or failed")
                .register(meters);
    }
}
