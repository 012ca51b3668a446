package io.braid.internal.bench.ceiling;

import io.braid.internal.backup.FileDisk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One process of the ceiling or of the ladder. Its arguments are a folder and its {@link Cost costs}. It prints its
 * port, reads its peers' ports from a line of input, and ends with its input.
 */
public final class Relay {
    static final String LISTENING = "listening on ";

    private static final long SYNC_INTERVAL_MILLIS = 1000;

    private final Path folder;
    private final Set<Cost> costs;
    private final int[] peerPorts;
    private final CompletableFuture<SocketChannel> reader = new CompletableFuture<>();
    private final List<Output> files = new CopyOnWriteArrayList<>();

    private record Output(String name, FileChannel channel, boolean spare) {}

    private Relay(Path folder, Set<Cost> costs, int[] peerPorts) {
        this.costs = costs;
        this.folder = folder;
        this.peerPorts = peerPorts;
    }

    public static void main(String[] arguments) throws IOException {
        ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        System.out.println(LISTENING + listener.socket().getLocalPort());
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String peers = input.readLine();
        if (peers != null) {
            Relay relay = new Relay(
                    Path.of(arguments[0]),
                    Stream.of(arguments)
                            .skip(1)
                            .map(Cost::valueOf)
                            .collect(Collectors.toCollection(() -> EnumSet.noneOf(Cost.class))),
                    Arrays.stream(peers.split(" ")).mapToInt(Integer::parseInt).toArray());
            background(() -> relay.accept(listener));
            if (relay.costs.contains(Cost.SYNC)) {
                background(relay::syncForEver);
            }
            input.skip(Long.MAX_VALUE);
        }
    }

    private void accept(ServerSocketChannel listener) throws IOException {
        while (listener.isOpen()) {
            SocketChannel source = listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
            background(() -> serve(source));
        }
    }

    private void serve(SocketChannel source) throws IOException {
        ByteBuffer signal = ByteBuffer.allocateDirect(1);
        if (!Frames.read(source, signal) || signal.get(0) == Frames.READER) {
            reader.complete(source);
            return;
        }
        boolean original = signal.get(0) == Frames.ORIGINAL;
        List<SocketChannel> peers = new ArrayList<>();
        if (original && costs.contains(Cost.REPLICATION)) {
            for (int port : peerPorts) {
                peers.add(Frames.connect(port, Frames.COPY));
            }
            background(() -> answerAfter(peers, source));
        }
        List<WritableByteChannel> targets = new ArrayList<>();
        if (costs.contains(Cost.FILE)) {
            Path path = Files.createTempFile(folder, "frames-", "");
            FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE);
            files.add(new Output(path.getFileName().toString(), file, !original));
            targets.add(file);
        }
        targets.addAll(peers);
        if (original && costs.contains(Cost.CONSUMER)) {
            targets.add(reader.join());
        }
        Segments segments = original && costs.contains(Cost.SEGMENT) ? new Segments() : null;
        ByteBuffer frame = ByteBuffer.allocateDirect(Frames.FRAME_BYTES);
        while (Frames.read(source, frame)) {
            if (costs.contains(Cost.FRAMING)) {
                takeChunks(frame, segments, !targets.isEmpty());
            }
            for (WritableByteChannel target : targets) {
                Frames.write(target, frame);
            }
            if (peers.isEmpty()) {
                Frames.write(source, signal);
            }
        }
    }

    private void takeChunks(ByteBuffer frame, @Nullable Segments segments, boolean passesOn) throws IOException {
        CRC32C checksum = new CRC32C();
        for (int chunk = 0, length; chunk < Frames.FRAME_BYTES; chunk += length) {
            length = Frames.length(frame, chunk);
            if (costs.contains(Cost.CHECKSUM)) {
                Frames.verify(frame, chunk, checksum);
            }
            if (segments != null) {
                int index = segments.append(frame, chunk, length);
                if (passesOn) {
                    segments.copy(index, length, frame, chunk);
                }
            }
        }
    }

    private static void answerAfter(List<SocketChannel> peers, SocketChannel source) throws IOException {
        ByteBuffer answer = ByteBuffer.allocateDirect(1);
        while (true) {
            for (SocketChannel peer : peers) {
                if (!Frames.read(peer, answer)) {
                    throw new IOException("A peer has gone.");
                }
            }
            Frames.write(source, answer);
        }
    }

    private void syncForEver() throws IOException, InterruptedException {
        FileDisk disk = new FileDisk(folder);
        while (true) {
            long startMillis = System.currentTimeMillis();
            for (Output file : files) {
                long bytes = file.channel.size();
                file.channel.force(false);
                if (file.spare && costs.contains(Cost.EVICTION)) {
                    disk.evict(file.name, bytes);
                }
            }
            Thread.sleep(Math.max(0, startMillis + SYNC_INTERVAL_MILLIS - System.currentTimeMillis()));
        }
    }

    /** Any failure ends the process, which the feeder then notices. */
    private static void background(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException | InterruptedException e) {
                System.err.println(e);
                Runtime.getRuntime().halt(1);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private interface Job {
        void run() throws IOException, InterruptedException;
    }
}
