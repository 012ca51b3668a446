package io.braid.internal.bench.ceiling;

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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One process of the ceiling. It checks each frame and appends it to a file; an original also goes to two peers, and is
 * answered once both have it. It prints its port, reads its peers' ports from a line of input, and ends with its input.
 */
public final class Relay {
    static final String LISTENING = "listening on ";

    private static final long SYNC_INTERVAL_MILLIS = 1000;

    private final Path folder;
    private final int[] peerPorts;
    private final List<FileChannel> files = new CopyOnWriteArrayList<>();

    private Relay(Path folder, int[] peerPorts) {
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
                    Arrays.stream(peers.split(" ")).mapToInt(Integer::parseInt).toArray());
            background(() -> relay.accept(listener));
            background(relay::syncForEver);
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
        List<SocketChannel> peers = new ArrayList<>();
        if (Frames.read(source, signal) && signal.get(0) == Frames.ORIGINAL) {
            for (int port : peerPorts) {
                peers.add(Frames.connect(port, Frames.COPY));
            }
            background(() -> answerAfter(peers, source));
        }
        FileChannel file = FileChannel.open(Files.createTempFile(folder, "frames-", ""), StandardOpenOption.WRITE);
        files.add(file);
        ByteBuffer frame = ByteBuffer.allocateDirect(Frames.FRAME_BYTES);
        while (Frames.read(source, frame)) {
            Frames.verify(frame);
            Frames.write(file, frame);
            for (SocketChannel peer : peers) {
                Frames.write(peer, frame);
            }
            if (peers.isEmpty()) {
                Frames.write(source, signal);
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
        while (true) {
            long startMillis = System.currentTimeMillis();
            for (FileChannel file : files) {
                file.force(false);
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
