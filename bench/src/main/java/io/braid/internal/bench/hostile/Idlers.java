package io.braid.internal.bench.hostile;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Many connections that are held for a time, and made anew whenever the node drops one. */
public final class Idlers implements Mischief {
    private static final int PAUSE_MILLIS = 100;
    private static final int RECEIVE_BUFFER_BYTES = 4096;

    /** At a time, and again after each pause for as long as the node takes them. */
    private static final int QUESTIONS = 20;

    private final int connections;
    private final Duration duration;
    private final boolean asking;
    private final long[] offsets;

    private Idlers(int connections, Duration duration, long... offsets) {
        this.connections = connections;
        this.duration = duration;
        this.asking = offsets.length > 0;
        this.offsets = offsets;
    }

    /** Half never send a byte, and half fall silent after one request. */
    public static Idlers silent(int connections, Duration duration) {
        return new Idlers(connections, duration);
    }

    /** They ask and never read: three in four for the records from one of {@code offsets}, the others for listings. */
    public static Idlers deaf(int connections, Duration duration, long... offsets) {
        return new Idlers(connections, duration, offsets.clone());
    }

    @Override
    public Map<String, Long> commit(Dialect dialect) throws IOException, InterruptedException {
        SplittableRandom random = new SplittableRandom();
        @Nullable Idler[] idlers = new Idler[connections];
        long made = 0;
        long endNanos = System.nanoTime() + duration.toNanos();
        try {
            do {
                for (int i = 0; i < connections; i++) {
                    Idler idler = idlers[i];
                    if (idler == null || !idler.carryOn(random)) {
                        idlers[i] = new Idler(dialect, i);
                        made++;
                    }
                }
                Thread.sleep(asking ? PAUSE_MILLIS : 10 * PAUSE_MILLIS);
            } while (System.nanoTime() - endNanos < 0);
        } finally {
            for (Idler idler : idlers) {
                if (idler != null) {
                    idler.channel.close();
                }
            }
        }
        return Map.of(
                "connections at a time", (long) connections, "connections dropped and made anew", made - connections);
    }

    private final class Idler {
        final SocketChannel channel = SocketChannel.open();
        private final Dialect dialect;
        private final boolean lists;
        private ByteBuffer unsent;

        Idler(Dialect dialect, int number) throws IOException {
            this.dialect = dialect;
            lists = number % 4 == 3;
            byte[] first = dialect.refusable().get(0);
            unsent = ByteBuffer.allocate(dialect.greeting().length + first.length);
            if (asking || number % 2 == 1) {
                unsent.put(dialect.greeting()).put(first);
            }
            unsent.flip();
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            channel.setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER_BYTES);
            channel.connect(Line.onLoopback(dialect.address()));
            channel.configureBlocking(false);
        }

        /** Returns false, having closed it, when the node has hung up. */
        boolean carryOn(SplittableRandom random) throws IOException {
            try {
                if (asking) {
                    ask(random);
                    return true;
                }
                channel.write(unsent);
                if (channel.read(ByteBuffer.allocate(RECEIVE_BUFFER_BYTES)) >= 0) {
                    return true;
                }
            } catch (IOException dropped) {
                // It is closed below.
            }
            channel.close();
            return false;
        }

        private void ask(SplittableRandom random) throws IOException {
            for (int i = 0; i < QUESTIONS; i++) {
                channel.write(unsent);
                if (unsent.hasRemaining()) {
                    return;
                }
                long offset = offsets[random.nextInt(offsets.length)];
                unsent = ByteBuffer.wrap(lists ? dialect.listing() : dialect.fetch(random.nextLong(), offset));
            }
        }
    }
}
