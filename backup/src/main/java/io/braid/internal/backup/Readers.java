package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The readers' loops, on which what a writer waits for goes before all queued reads. Any thread may use it. */
final class Readers {
    private final BackupThreads threads;
    private final Queue<Consumer<Loop>> urgent = new ConcurrentLinkedQueue<>();

    Readers(BackupThreads threads) {
        this.threads = threads;
    }

    void execute(long turn, Consumer<Loop> task) {
        Loop reader = threads.reader(turn);
        reader.execute(() -> {
            for (Consumer<Loop> first = urgent.poll(); first != null; first = urgent.poll()) {
                first.accept(reader);
            }
            task.accept(reader);
        });
    }

    /** On whichever reader is free next. */
    void executeFirst(Consumer<Loop> task) {
        urgent.add(task);
        for (int turn = 0; turn < threads.readers().size(); turn++) {
            execute(turn, reader -> {});
        }
    }
}
