package io.braid.internal.cli.demo;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;

/** Made-up click events as lines of JSON, the same on every run. */
final class Events extends InputStream {
    private static final List<String> PAGES = List.of("home", "search", "product", "basket", "checkout", "help");
    private static final int EVENTS_PER_BATCH = 1_000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final int count;
    private int made;
    private ByteBuffer batch = ByteBuffer.allocate(0);

    Events(int count) {
        this.count = count;
    }

    @Override
    public int read() {
        return refill() ? batch.get() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        if (!refill()) {
            return -1;
        }
        int taken = Math.min(length, batch.remaining());
        batch.get(bytes, offset, taken);
        return taken;
    }

    private boolean refill() {
        if (!batch.hasRemaining()) {
            StringBuilder text = new StringBuilder();
            for (int end = Math.min(count, made + EVENTS_PER_BATCH); made < end; made++) {
                text.append("{\"event\":")
                        .append(made)
                        .append(",\"user\":")
                        .append(random.nextInt(1_000_000))
                        .append(",\"page\":\"/")
                        .append(PAGES.get(random.nextInt(PAGES.size())))
                        .append("\",\"dwell_ms\":")
                        .append(random.nextInt(60_000))
                        .append("}\n");
            }
            batch = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.US_ASCII));
        }
        return batch.hasRemaining();
    }
}
