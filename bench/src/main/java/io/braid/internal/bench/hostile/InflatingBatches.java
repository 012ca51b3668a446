package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.batch.Codec;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Batches with sound checksums, whose records decompress to far more than the node's heap. */
public final class InflatingBatches implements Mischief {
    private final Map<Codec, byte[]> batches = new EnumMap<>(Codec.class);
    private final int rounds;

    public InflatingBatches(int rounds) throws IOException {
        this.rounds = rounds;
        for (Codec codec : List.of(Codec.GZIP, Codec.SNAPPY, Codec.LZ4, Codec.ZSTD)) {
            batches.put(codec, BadBatches.inflating(codec));
        }
    }

    @Override
    public Map<String, Long> commit(Dialect dialect) throws IOException {
        Map<String, Long> counts = new TreeMap<>();
        for (Map.Entry<Codec, byte[]> batch : batches.entrySet()) {
            byte[] frame = dialect.produce(batch.getValue());
            String name = "%s batches of %d MB"
                    .formatted(
                            batch.getKey().name().toLowerCase(Locale.ROOT),
                            BadBatches.inflatedMegabytes(batch.getKey()));
            try (Line line = Line.greeted(dialect)) {
                for (int i = 0; i < rounds; i++) {
                    requireRefusal(dialect, line, frame);
                    counts.merge(name, 1L, Long::sum);
                }
            }
        }
        return counts;
    }

    private static void requireRefusal(Dialect dialect, Line line, byte[] frame) throws IOException {
        String refusal;
        do {
            line.send(frame);
            refusal = dialect.refusal(line.answer());
        } while (refusal.contains("more writes waiting"));
        if (!refusal.contains("decompress to more than")) {
            throw new IOException("A batch that inflates was not refused for that: '" + refusal + "'.");
        }
    }
}
