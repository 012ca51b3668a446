package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The epoch below which a log's writes are refused. It belongs to the log's writer. */
final class LogFence {
    private static final Logger LOG = LoggerFactory.getLogger(LogFence.class);

    private final Storage storage;
    private final Loop writer;
    private final int logId;
    private int epoch;
    private int syncedEpoch;
    private @Nullable Failure damage;

    LogFence(Storage storage, Loop writer, int logId) {
        this.storage = storage;
        this.writer = writer;
        this.logId = logId;
    }

    /** Before the backup serves. A lost epoch cannot be guessed, so a damaged fence shuts out every epoch. */
    void load() throws IOException {
        try {
            epoch = FenceFile.read(storage.disk(), logId);
            syncedEpoch = epoch;
        } catch (MalformedException e) {
            damage = ErrorCode.DISK_FAILED.because("This backup takes no writes to log " + logId + ", because "
                    + FenceFile.name(logId) + " in " + storage.disk() + " is damaged: " + e.getMessage()
                    + ". Stop every broker, delete that file, and start again.");
            storage.catalog().countDamaged(1);
            LOG.error("{}", damage.message());
        }
    }

    /** Says why a sender in {@code senderEpoch} is not heard, or returns null. */
    @Nullable
    Failure refusal(int senderEpoch) {
        if (senderEpoch < epoch) {
            return ErrorCode.FENCED.because("Log " + logId + " is in epoch " + epoch + ", not " + senderEpoch + ".");
        }
        return damage;
    }

    /** Takes effect at once, even if it cannot be synced. */
    void raise(int newEpoch, Runnable onSynced, Consumer<Failure> onFailure) {
        epoch = newEpoch;
        if (syncedEpoch == newEpoch) {
            onSynced.run();
            return;
        }
        storage.threads().syncer().execute(() -> {
            try {
                FenceFile.write(storage.disk(), logId, newEpoch);
                writer.execute(() -> {
                    syncedEpoch = newEpoch;
                    onSynced.run();
                });
            } catch (IOException e) {
                Failure failure = ErrorCode.DISK_FAILED.because("The fence of log " + logId + " was not stored: " + e);
                LOG.error("{}", failure.message());
                writer.execute(() -> onFailure.accept(failure));
            }
        });
    }
}
