package io.braid.internal.bench.fault;

import io.braid.internal.protocol.runtime.Address;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Relays TCP to one node, and can hold bytes back as a broken network would. It knows a node's connection from a
 * client's, but not which node is calling.
 */
final class Proxy implements Closeable {
    /** Where a connection says {@code Hello.fromNode}: after the preamble, a frame's head and a record's length. */
    private static final int FROM_NODE_POSITION = 8 + 10 + 4;

    private static final int BUFFER_BYTES = 32 << 10;
    private static final int BACKLOG = 256;

    /** One direction of one kind of connection. */
    enum Flow {
        NODE_REQUESTS,
        NODE_REPLIES,
        CLIENT_REQUESTS,
        CLIENT_REPLIES
    }

    private final Address front;
    private final Address back;
    private final Set<Link> links = new HashSet<>();
    private Set<Flow> held = Set.of();
    private @Nullable ServerSocket listener;

    Proxy(Address front, Address back) {
        this.front = front;
        this.back = back;
    }

    synchronized void open() throws IOException {
        ServerSocket socket = new ServerSocket();
        listener = socket;
        socket.setReuseAddress(true);
        socket.bind(new InetSocketAddress(front.host(), front.port()), BACKLOG);
        start(() -> accept(socket));
    }

    /** Holds these flows back, and lets the others go on from where they were. */
    synchronized void hold(Set<Flow> flows) {
        held = flows;
        notifyAll();
    }

    /** Ends every connection. What was held back is never delivered. */
    synchronized void hangUp() {
        List.copyOf(links).forEach(Link::end);
    }

    /** Refuses connections, as the port of a dead node does, until it is opened again. */
    @Override
    public synchronized void close() throws IOException {
        if (listener != null) {
            listener.close();
        }
        hangUp();
    }

    private void accept(ServerSocket socket) {
        while (!socket.isClosed()) {
            try {
                Link link = new Link(socket.accept());
                synchronized (this) {
                    links.add(link);
                }
                start(link::run);
            } catch (IOException e) {
                // The listener has closed, or the caller has given up.
            }
        }
    }

    private void start(Runnable task) {
        Thread thread = new Thread(task, "proxy-" + front.port());
        thread.setDaemon(true);
        thread.start();
    }

    /** One connection, with a thread for each direction. */
    private final class Link {
        private final Socket caller;
        private final Socket node = new Socket();
        private volatile boolean fromNode;

        Link(Socket caller) {
            this.caller = caller;
        }

        void run() {
            try {
                node.connect(new InetSocketAddress(back.host(), back.port()));
                node.setTcpNoDelay(true);
                caller.setTcpNoDelay(true);
            } catch (IOException e) {
                end();
                return;
            }
            start(() -> relay(node, caller, Flow.NODE_REPLIES, Flow.CLIENT_REPLIES));
            relay(caller, node, Flow.NODE_REQUESTS, Flow.CLIENT_REQUESTS);
        }

        private void relay(Socket from, Socket to, Flow ofNode, Flow ofClient) {
            byte[] buffer = new byte[BUFFER_BYTES];
            long position = 0;
            try {
                InputStream input = from.getInputStream();
                OutputStream output = to.getOutputStream();
                for (int count = 0; count >= 0; position += count) {
                    count = input.read(buffer);
                    if (ofNode == Flow.NODE_REQUESTS
                            && position <= FROM_NODE_POSITION
                            && FROM_NODE_POSITION < position + count) {
                        fromNode = buffer[(int) (FROM_NODE_POSITION - position)] != 0;
                    }
                    // The end of the connection is held back too.
                    awaitPassage(fromNode ? ofNode : ofClient);
                    output.write(buffer, 0, Math.max(0, count));
                }
            } catch (IOException | InterruptedException e) {
                // Either way the connection is over, and both sides learn of it next.
            } finally {
                end();
            }
        }

        private void awaitPassage(Flow flow) throws InterruptedException {
            synchronized (Proxy.this) {
                while (held.contains(flow) && links.contains(this)) {
                    Proxy.this.wait();
                }
            }
        }

        void end() {
            synchronized (Proxy.this) {
                try (caller;
                        node) {
                    links.remove(this);
                } catch (IOException e) {
                    // A socket that fails to close is closed all the same.
                }
                Proxy.this.notifyAll();
            }
        }
    }
}
