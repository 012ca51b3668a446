package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A large file through {@code braid object put} and {@code get}, each in a small JVM. */
@Command(name = "object", description = "Puts and gets a file with a client heap of 128 MiB.")
public final class LargeObject implements ScaleRun {
    @Option(names = "--size", paramLabel = "SIZE", converter = Bytes.class, description = "Of the file (default: 2GB).")
    private long bytes = 2_000_000_000;

    @Override
    public long neededBytes() {
        Rig.requireRange("--size", bytes, 0, 20_000_000_000L, "0 to 20GB");
        return (Rig.REPLICAS + 2) * bytes;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            Path original = group.dataFolder().resolve("original");
            Path copy = group.dataFolder().resolve("copy");
            generate(original);
            rig.note("file", bytes / Rig.MB, "MB");
            rig.note("put with -Xmx128m", transfer(testbed, group, "put", original), "MB/s");
            rig.note("get with -Xmx128m", transfer(testbed, group, "get", copy), "MB/s");
            rig.atMost("copies that differ", Files.mismatch(original, copy) < 0 ? 0 : 1, "", 0);
        });
    }

    private void generate(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(file)) {
            for (long left = bytes; left > 0; left -= block.length) {
                random.nextBytes(block);
                out.write(block, 0, (int) Math.min(left, block.length));
            }
        }
    }

    /** Returns the MB per second, the JVM's start included. */
    private double transfer(Testbed testbed, ProcessGroup group, String verb, Path file)
            throws IOException, InterruptedException {
        List<String> command = ProcessGroup.java(
                List.of("-Xmx128m", "-XX:+UseParallelGC"),
                System.getProperty("java.class.path"),
                "io.braid.internal.cli.Main");
        command.addAll(List.of("object", verb, "file", file.toString()));
        command.addAll(List.of("--servers", testbed.cluster().addresses()));
        long startNanos = System.nanoTime();
        Process process = group.start(verb, command);
        group.await("object " + verb, () -> !process.isAlive());
        return bytes / Rig.MB / Waiting.secondsSince(startNanos);
    }
}
