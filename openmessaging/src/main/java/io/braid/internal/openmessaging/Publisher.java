package io.braid.internal.openmessaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.BraidException;
import io.braid.client.Producer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends to one stream. It is thread-safe, and its producer lives until the {@link Driver} closes. */
public final class Publisher {
    private final Producer producer;
    private final String stream;

    Publisher(Producer producer, String stream) {
        this.producer = producer;
        this.stream = stream;
    }

    /** A refusal is in the future too: the framework counts those, while a throw would end its load thread. */
    public CompletableFuture<Void> send(@Nullable String key, byte[] payload) {
        try {
            return producer.send(stream, key == null ? null : key.getBytes(UTF_8), payload)
                    .thenAccept(position -> {});
        } catch (BraidException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
