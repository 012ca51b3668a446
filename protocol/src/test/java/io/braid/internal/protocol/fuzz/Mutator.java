package io.braid.internal.protocol.fuzz;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Stands in for Jazzer in the quick tests: blind changes to seeds, the same in every run. */
final class Mutator {
    private static final int[] EDGES = {0, 1, -1, 255, 1 << 16, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private final Random random = new Random(1);
    private final List<byte[]> seeds;

    Mutator(List<byte[]> seeds) {
        this.seeds = seeds;
    }

    byte[] next() {
        byte[] seed = seeds.get(random.nextInt(seeds.size()));
        byte[] bytes = Arrays.copyOf(seed, random.nextInt(8) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        do {
            int index = random.nextInt(bytes.length);
            if (random.nextInt(3) == 0 && index + Integer.BYTES <= bytes.length) {
                ByteBuffer.wrap(bytes).putInt(index, EDGES[random.nextInt(EDGES.length)]);
            } else {
                bytes[index] = (byte) random.nextInt();
            }
        } while (random.nextInt(3) > 0);
        return bytes;
    }
}
