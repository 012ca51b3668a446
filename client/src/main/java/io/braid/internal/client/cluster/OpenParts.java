package io.braid.internal.client.cluster;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The producers and consumers that a client must close with itself. For any thread. */
public final class OpenParts {
    /** A producer or a consumer. */
    public interface Part {
        /** Closes in good order, without waiting. */
        CompletableFuture<Void> closeAsync();

        /** Ends at once. Called on the loop, and possibly more than once. */
        void halt();
    }

    private final Set<Part> parts = new LinkedHashSet<>();
    private boolean closed;

    public synchronized void add(Part part) {
        if (closed) {
            throw Errors.closed("client");
        }
        parts.add(part);
    }

    public synchronized void remove(Part part) {
        parts.remove(part);
    }

    public CompletableFuture<Void> closeAll() {
        return Futures.all(seal().stream().map(Part::closeAsync).toList());
    }

    public void haltAll() {
        seal().forEach(Part::halt);
    }

    private synchronized List<Part> seal() {
        closed = true;
        return List.copyOf(parts);
    }
}
