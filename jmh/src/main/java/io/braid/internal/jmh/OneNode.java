package io.braid.internal.jmh;

import io.braid.client.Braid;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A cluster of one node on loopback. JMH counts what every thread of its process allocates, so a client can be measured
 * alone only when its node is in another.
 */
final class OneNode implements AutoCloseable {
    /** What a node of 4 GiB has by default, which keeps all that the benchmarks read in memory. */
    private static final Map<String, String> SETTINGS = Map.of("segment.memory", "256MiB");

    private final String servers;
    private final Runnable stop;

    private OneNode(String servers, Runnable stop) {
        this.servers = servers;
        this.stop = stop;
    }

    static OneNode inThisProcess() {
        EmbeddedCluster cluster = EmbeddedCluster.start(1, SETTINGS);
        return new OneNode(cluster.servers(), cluster::close);
    }

    static OneNode inAnotherProcess() throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:MaxDirectMemorySize=2g",
                        "-XX:+UseParallelGC",
                        "-Xlog:disable",
                        "-Dio.netty.leakDetection.level=disabled",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OneNode.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String servers = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (servers == null) {
            throw new IOException("The node's process ended before it was ready.");
        }
        return new OneNode(servers, () -> stop(process));
    }

    /** Prints the node's address, and serves until its input ends, as it also does when the parent is killed. */
    public static void main(String[] arguments) throws IOException {
        try (OneNode node = inThisProcess()) {
            System.out.println(node.servers);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    Braid connect() {
        return Braid.connect(servers, Duration.ofMinutes(1));
    }

    @Override
    public void close() {
        stop.run();
    }

    private static void stop(Process process) {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            process.destroy();
        }
        process.onExit().join();
    }
}
