package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes inventory and verifies every replica from disk, at each interval. It reads on the repairer. */
final class Scrub {
    private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);
    private static final int SHARE_OF_REPAIR_RATE = 4;

    private final Loop loop;
    private final Storage storage;
    private final Inventory inventory;
    private final Loop repairer;
    private final Throttle throttle;
    private final Counter scrubbedBytes;
    private final long intervalNanos;

    private long roundStartNanos;
    private Iterator<ReplicaId> rest = Collections.emptyIterator();
    private @Nullable FoundFile current;

    /** {@code inventory} belongs to {@code loop}. */
    Scrub(Loop loop, Storage storage, Inventory inventory, Counter scrubbedBytes) {
        this.loop = loop;
        this.storage = storage;
        this.inventory = inventory;
        this.repairer = storage.threads().repairer();
        this.throttle = new Throttle(repairer, storage.config().repairBytesPerSecond() / SHARE_OF_REPAIR_RATE);
        this.scrubbedBytes = scrubbedBytes;
        this.intervalNanos = TimeUnit.NANOSECONDS.convert(storage.config().scrubInterval());
    }

    /** The first round comes after a random part of the interval, so that backups do not scrub in step. */
    void start() {
        inventory.take(() -> loop.schedule(loop.random().nextLong(intervalNanos), this::startRound));
    }

    /** After each replica, and once the loops have stopped. */
    void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    private void startRound() {
        roundStartNanos = loop.nanoTime();
        inventory.take(() -> repairer.execute(() -> {
            rest = storage.catalog().ids().iterator();
            next();
        }));
    }

    private void next() {
        if (!rest.hasNext()) {
            loop.execute(() ->
                    loop.schedule(Math.max(0, intervalNanos - (loop.nanoTime() - roundStartNanos)), this::startRound));
            return;
        }
        Replica replica = storage.catalog().get(rest.next());
        if (replica == null
                || (!replica.isSealed() && replica.length() == 0)
                || storage.catalog().isDamaged(replica.id())) {
            repairer.execute(this::next);
            return;
        }
        try {
            if (replica.isSealed()) {
                startSealed(replica);
            } else {
                startOpen(replica);
            }
        } catch (IOException e) {
            finish(replica, replica.id().failure(e));
        }
    }

    private void startSealed(Replica replica) throws IOException {
        String name = replica.id().fileName(true);
        current = new FoundFile(name, true, storage.disk().open(name));
        FileHeader.REPLICA.check(current.file(), name);
        int length = Trailer.statedLength(current.file());
        verify(replica, current.file(), new Scan(replica.id(), length < 0 ? Integer.MAX_VALUE : length), true);
    }

    /** It goes by the file's name, because the writer's handle outlives a deletion. */
    private void startOpen(Replica replica) throws IOException {
        Scan scan = new Scan(replica.id(), replica.length());
        current = FoundFile.find(storage.disk(), replica.id());
        if (current == null) {
            finish(replica, replica.length() == 0 ? null : replica.id().missing());
        } else if (FileHeader.REPLICA.check(current.file(), current.name())) {
            verify(replica, current.file(), scan, false);
        } else {
            finish(replica, replica.id().damagedHeader());
        }
    }

    private void verify(Replica replica, DiskFile file, Scan scan, boolean sealed) {
        try {
            int bytes = scan.step(file, throttle.blockBytes(), repairer.allocator());
            scrubbedBytes.increment(bytes);
            if (bytes > 0) {
                throttle.after(bytes, () -> verify(replica, file, scan, sealed));
            } else if (sealed) {
                finish(replica, scan.sealedDamage(file));
            } else {
                // A verdict may have cut the replica meanwhile. It lowers the length before it touches the file.
                finish(replica, scan.isComplete() || scan.length() >= replica.length() ? null : scan.damage());
            }
        } catch (IOException e) {
            finish(replica, replica.id().failure(e));
        }
    }

    private void finish(Replica replica, @Nullable Failure damage) {
        close();
        if (damage != null && damage.is(ErrorCode.UNSUPPORTED)) {
            LOG.warn("{}", damage.message());
        } else if (damage != null) {
            replica.report(damage);
        }
        repairer.execute(this::next);
    }
}
