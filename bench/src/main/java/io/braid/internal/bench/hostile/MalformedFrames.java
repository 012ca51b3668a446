package io.braid.internal.bench.hostile;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Connection after connection, each with some frames that are refused and then one that ends it. */
public final class MalformedFrames implements Mischief {
    private static final int CALLERS = 8;
    private static final int FRAMES_PER_CONNECTION = 20;
    private static final int ABSURD_EVERY = 2500;
    private static final int SILENT_EVERY = 100;

    /** Enough of a frame for the node to believe its length. */
    private static final int EARNEST_BYTES = 20_000;

    private static final int[] BAD_LENGTHS = {0, 3, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 100_000_000};

    private final Map<Dialect, AtomicInteger> callsByPort = new ConcurrentHashMap<>();
    private final int frames;

    /** So many on each port. */
    public MalformedFrames(int frames) {
        this.frames = frames;
    }

    @Override
    public int callers() {
        return CALLERS;
    }

    @Override
    public Map<String, Long> commit(Dialect dialect) throws IOException {
        Series series = new Series(dialect);
        try {
            AtomicInteger calls = callsByPort.computeIfAbsent(dialect, port -> new AtomicInteger());
            for (int call = calls.getAndIncrement();
                    call * FRAMES_PER_CONNECTION < frames;
                    call = calls.getAndIncrement()) {
                series.call(call, Math.min(FRAMES_PER_CONNECTION, frames - call * FRAMES_PER_CONNECTION) - 1);
            }
        } finally {
            for (Line line : series.silent) {
                line.close();
            }
        }
        return series.counts;
    }

    private static byte[] startOfFrame(int length, int bytes) {
        return ByteBuffer.allocate(Integer.BYTES + bytes).putInt(length).array();
    }

    private static final class Series {
        final Map<String, Long> counts = new TreeMap<>();
        final List<Line> silent = new ArrayList<>();
        private final SplittableRandom random = new SplittableRandom();
        private final Dialect dialect;
        private final List<byte[]> refusable;
        private final List<byte[]> unreadable;

        Series(Dialect dialect) {
            this.dialect = dialect;
            refusable = dialect.refusable();
            unreadable = dialect.unreadable();
        }

        void call(int number, int refusals) throws IOException {
            if (number % SILENT_EVERY == 1) {
                Line line = Line.greeted(dialect);
                silent.add(line);
                haveRefused(line, refusals);
                line.send(startOfFrame(Dialect.HUGE_BYTES, number % ABSURD_EVERY == 1 ? EARNEST_BYTES : 0));
                count("frames of 30 MB that stop short");
                return;
            }
            try (Line line = Line.greeted(dialect)) {
                haveRefused(line, refusals);
                if (number % ABSURD_EVERY == 0) {
                    line.endWith(dialect.absurd());
                    count("frames of 30 MB of empty items");
                } else {
                    end(line);
                }
            }
        }

        private void haveRefused(Line line, int refusals) throws IOException {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int i = 0; i < refusals; i++) {
                all.writeBytes(pick(refusable));
            }
            line.send(all.toByteArray());
            for (int i = 0; i < refusals; i++) {
                if (dialect.refusal(line.answer()).isEmpty()) {
                    throw new IOException("The node has accepted a malformed frame.");
                }
                count("frames refused in band");
            }
        }

        private void end(Line line) throws IOException {
            switch (random.nextInt(4)) {
                case 0 -> {
                    line.endWith(startOfFrame(BAD_LENGTHS[random.nextInt(BAD_LENGTHS.length)], 16));
                    count("frames with an impossible length");
                }
                case 1 -> {
                    line.endWith(pick(unreadable));
                    count("frames with an unreadable message");
                }
                case 2 -> {
                    byte[] whole = pick(refusable);
                    line.send(Arrays.copyOf(whole, random.nextInt(1, whole.length)));
                    count("frames cut off by a reset");
                }
                default -> {
                    try (Line stranger = new Line(dialect)) {
                        stranger.endWith(garbage());
                    }
                    count("frames of garbage, with no greeting");
                }
            }
        }

        /** Its first bit is set, so that it is no length for whose rest the node would wait. */
        private byte[] garbage() {
            byte[] bytes = new byte[random.nextInt(Long.BYTES, 2000)];
            random.nextBytes(bytes);
            bytes[0] |= Byte.MIN_VALUE;
            return bytes;
        }

        private byte[] pick(List<byte[]> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        private void count(String name) {
            counts.merge(name, 1L, Long::sum);
        }
    }
}
