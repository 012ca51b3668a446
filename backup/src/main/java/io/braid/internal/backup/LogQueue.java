package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a log's requests in order on its writer. While one waits for a reader to load its replicas, the later ones of
 * this log wait behind it, and other logs go on.
 */
final class LogQueue {
    private record Task(List<Replica> unloaded, Runnable run, Consumer<Failure> onFailure) {}

    private final Loop writer;
    private final Readers readers;
    private final ArrayDeque<Task> waiting = new ArrayDeque<>();

    LogQueue(Loop writer, Readers readers) {
        this.writer = writer;
        this.readers = readers;
    }

    /** Exactly one of {@code run} and {@code onFailure} is called. */
    void submit(List<Replica> unloaded, Runnable run, Consumer<Failure> onFailure) {
        if (waiting.isEmpty() && unloaded.isEmpty()) {
            run.run();
            return;
        }
        waiting.add(new Task(unloaded, run, onFailure));
        if (waiting.size() == 1) {
            drain();
        }
    }

    /** Loads replicas on a reader without holding anything up, and reports on the writer. */
    void load(List<Replica> replicas, Runnable onLoaded, Consumer<Failure> onFailure) {
        readers.executeFirst(reader -> {
            List<Failure> failures = new ArrayList<>();
            for (Replica replica : replicas) {
                try {
                    replica.load(reader.allocator());
                } catch (IOException e) {
                    failures.add(replica.onFailedRead(e));
                }
            }
            writer.execute(failures.isEmpty() ? onLoaded : () -> onFailure.accept(failures.get(0)));
        });
    }

    /** Once the loops have stopped. */
    void close() {
        waiting.forEach(task -> task.onFailure.accept(ErrorCode.UNAVAILABLE.because("The backup is stopping.")));
        waiting.clear();
    }

    private void drain() {
        while (!waiting.isEmpty() && waiting.element().unloaded.stream().allMatch(Replica::isLoaded)) {
            waiting.remove().run.run();
        }
        if (!waiting.isEmpty()) {
            load(waiting.element().unloaded, this::drain, failure -> {
                waiting.remove().onFailure.accept(failure);
                drain();
            });
        }
    }
}
