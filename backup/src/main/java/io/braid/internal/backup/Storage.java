package io.braid.internal.backup;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.atomic.AtomicLong;

/** What the parts of one backup share. */
record Storage(
        BackupConfig config,
        Disk disk,
        BackupThreads threads,
        Catalog catalog,
        Space space,
        Readers readers,
        Health health,
        Losses losses,
        Counter writtenBytes,
        AtomicLong unsyncedBytes,
        Timer syncs) {}
