package io.braid.internal.bench.ceiling;

import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.cli.perf.Measurement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.CRC32C;

/** Four {@link Relay} processes, each fed as fast as it answers from the moment that they have started. */
public final class Ceiling implements AutoCloseable {
    /** What a 100-byte record takes when eight of them share a 1 KiB chunk. */
    public static final int BYTES_PER_RECORD = 128;

    private static final int FRAMES_IN_FLIGHT = 8;

    private final ProcessGroup group;
    private final List<Process> relays = new ArrayList<>();
    private final List<SocketChannel> feeds = new ArrayList<>();
    private final CompletableFuture<IOException> failure = new CompletableFuture<>();
    private final LongAdder answeredFrames = new LongAdder();

    private Ceiling(ProcessGroup group) {
        this.group = group;
    }

    /** Returns once frames are being answered. */
    public static Ceiling start(ProcessGroup group, Set<Cost> costs, int chunkBytes)
            throws IOException, InterruptedException {
        Ceiling ceiling = new Ceiling(group);
        List<Integer> ports = ceiling.launchRelays(costs);
        for (int i = 0; i < ports.size(); i++) {
            String peers = ports.get((i + 1) % ports.size()) + " " + ports.get((i + 2) % ports.size()) + "\n";
            ceiling.relays
                    .get(i)
                    .outputWriter(StandardCharsets.UTF_8)
                    .append(peers)
                    .flush();
            ceiling.connect(ports.get(i), Frames.ORIGINAL, socket -> ceiling.feed(socket, chunkBytes));
            if (costs.contains(Cost.CONSUMER)) {
                ceiling.connect(ports.get(i), Frames.READER, Ceiling::read);
            }
        }
        group.await("the relays to answer", () -> ceiling.answeredFrames.sum() > 0);
        return ceiling;
    }

    public List<ProcessHandle> servers() {
        return relays.stream().map(Process::toHandle).toList();
    }

    /** Counts the frames that all three copies have, as so many records of {@link #BYTES_PER_RECORD}. */
    public Measurement measure(Duration duration) throws IOException, InterruptedException {
        long framesBefore = answeredFrames.sum();
        long startNanos = System.nanoTime();
        Thread.sleep(duration.toMillis());
        long records = (answeredFrames.sum() - framesBefore) * (Frames.FRAME_BYTES / BYTES_PER_RECORD);
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        group.requireNoFailure();
        if (failure.isDone()) {
            throw failure.join();
        }
        return new Measurement(elapsed, records, 0, null, null);
    }

    @Override
    public void close() throws IOException {
        for (SocketChannel socket : feeds) {
            socket.close();
        }
    }

    private List<Integer> launchRelays(Set<Cost> costs) throws IOException, InterruptedException {
        List<String> command = ProcessGroup.java(
                List.of("-Xmx64m", "-XX:MaxDirectMemorySize=256m", "--enable-native-access=ALL-UNNAMED"),
                System.getProperty("java.class.path"),
                Relay.class.getName(),
                group.dataFolder().toString());
        costs.forEach(cost -> command.add(cost.name()));
        for (int i = 0; i < Cluster.BROKERS; i++) {
            relays.add(group.start("relay-" + i, command));
        }
        List<Integer> ports = new ArrayList<>();
        for (int i = 0; i < Cluster.BROKERS; i++) {
            String line = group.awaitLine("relay-" + i, Relay.LISTENING);
            ports.add(Integer.parseInt(line.substring(Relay.LISTENING.length())));
        }
        return ports;
    }

    private void connect(int port, byte role, Client client) throws IOException {
        SocketChannel socket = Frames.connect(port, role);
        feeds.add(socket);
        Thread thread = new Thread(
                () -> {
                    try {
                        client.run(socket);
                    } catch (IOException e) {
                        failure.complete(e);
                    }
                },
                "ceiling-client");
        thread.setDaemon(true);
        thread.start();
    }

    private void feed(SocketChannel relay, int chunkBytes) throws IOException {
        ByteBuffer frame = Frames.random(chunkBytes);
        ByteBuffer answer = ByteBuffer.allocateDirect(1);
        for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
            Frames.write(relay, frame);
        }
        while (Frames.read(relay, answer)) {
            answeredFrames.increment();
            Frames.write(relay, frame);
        }
    }

    private static void read(SocketChannel relay) throws IOException {
        ByteBuffer frame = ByteBuffer.allocateDirect(Frames.FRAME_BYTES);
        CRC32C checksum = new CRC32C();
        while (Frames.read(relay, frame)) {
            for (int chunk = 0; chunk < Frames.FRAME_BYTES; chunk += Frames.length(frame, chunk)) {
                Frames.verify(frame, chunk, checksum);
            }
        }
    }

    private interface Client {
        void run(SocketChannel relay) throws IOException;
    }
}
