package io.braid.internal.backup;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The epoch below which a log's writes are refused. It belongs to the log's writer. */
final class LogFence {
    private static final Logger LOG = LoggerFactory.getLogger(LogFence.class);

    private record Waiter(int epoch, Runnable onStored, Consumer<Failure> onFailure) {}

    private final Storage storage;
    private final Loop writer;
    private final int logId;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private int epoch;
    private int storedEpoch;
    private boolean storing;

    /** The files that hold an epoch of this log. Once the backup serves, they belong to the syncer. */
    private final Set<String> files = new TreeSet<>();

    LogFence(Storage storage, Loop writer, int logId) {
        this.storage = storage;
        this.writer = writer;
        this.logId = logId;
    }

    /** Before the backup serves. Throws {@link MalformedException} when the file is damaged. */
    void load(String name) throws IOException {
        epoch = Math.max(epoch, FenceFile.read(storage.disk(), name));
        storedEpoch = epoch;
        files.add(name);
    }

    /** Says why a sender in {@code senderEpoch} is not heard, or returns null. */
    @Nullable
    Failure refusal(int senderEpoch) {
        return senderEpoch < epoch
                ? ErrorCode.FENCED.because("Log " + logId + " is in epoch " + epoch + ", not " + senderEpoch + ".")
                : null;
    }

    /** Takes effect at once, even if it cannot be stored. */
    void raise(int newEpoch, Runnable onStored, Consumer<Failure> onFailure) {
        epoch = newEpoch;
        whenStored(onStored, onFailure);
    }

    /** A reply that confirms nothing until the fence is stored. */
    Reply<Done> guard(Reply<Done> reply) {
        return storedEpoch == epoch
                ? reply
                : Reply.of(done -> whenStored(() -> reply.ok(done), reply::fail), reply::fail);
    }

    private void whenStored(Runnable onStored, Consumer<Failure> onFailure) {
        if (storedEpoch == epoch) {
            onStored.run();
        } else {
            waiters.add(new Waiter(epoch, onStored, onFailure));
            storeIfAwaited();
        }
    }

    private void storeIfAwaited() {
        if (!storing && !waiters.isEmpty()) {
            storing = true;
            int newEpoch = epoch;
            storage.threads().syncer().execute(() -> {
                Failure failure = store(newEpoch);
                writer.execute(() -> onOutcome(newEpoch, failure));
            });
        }
    }

    /** On the syncer. */
    private @Nullable Failure store(int newEpoch) {
        try {
            String name = FenceFile.write(storage.disk(), logId, newEpoch);
            files.remove(name);
            files.forEach(outdated -> Drafts.discard(storage.disk(), outdated));
            files.clear();
            files.add(name);
            return null;
        } catch (IOException e) {
            storage.health().onError();
            Failure failure = ErrorCode.DISK_FAILED.because("The fence of log " + logId + " was not stored: " + e);
            LOG.error("{}", failure.message());
            return failure;
        }
    }

    private void onOutcome(int triedEpoch, @Nullable Failure failure) {
        if (failure == null) {
            storedEpoch = triedEpoch;
        }
        while (!waiters.isEmpty() && waiters.element().epoch <= triedEpoch) {
            Waiter waiter = waiters.remove();
            if (failure == null) {
                waiter.onStored.run();
            } else {
                waiter.onFailure.accept(failure);
            }
        }
        storing = false;
        storeIfAwaited();
    }
}
