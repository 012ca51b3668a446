package io.braid.internal.protocol.sim;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One end of a simulated connection. */
final class SimSocket implements Socket {
    /** Stands for the end of the stream in a queue of bytes. */
    private static final byte[] END = new byte[0];

    private final SimNetwork network;
    private final Simulator simulator;
    private final boolean caller;
    private final ArrayDeque<byte[]> outgoing = new ArrayDeque<>();
    private final ArrayDeque<byte[]> incoming = new ArrayDeque<>();
    private SimLoop loop;
    private Listener listener;
    private SimSocket peer;
    private boolean reading = true;
    private boolean closed;
    private boolean transmitting;

    SimSocket(SimNetwork network, Simulator simulator, SimLoop loop, boolean caller) {
        this.network = network;
        this.simulator = simulator;
        this.loop = loop;
        this.caller = caller;
    }

    /** Takes the bytes at once, so the sender must not rely on a later change to them going out. */
    @Override
    public void write(ByteBuf bytes) {
        if (!closed && bytes.isReadable()) {
            outgoing.add(ByteBufUtil.getBytes(bytes));
            transmit();
        }
        bytes.release();
    }

    @Override
    public boolean isWritable() {
        return true;
    }

    @Override
    public void setReading(boolean wanted) {
        if (wanted && !reading) {
            loop.execute(this::deliver);
        }
        reading = wanted;
    }

    @Override
    public void moveTo(Loop target, ByteBuf unread, Function<Socket, Listener> arrival) {
        loop = (SimLoop) target;
        loop.execute(() -> {
            listener = arrival.apply(this);
            listener.onBytes(unread);
        });
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            outgoing.add(END);
            transmit();
        }
    }

    SimLoop loop() {
        return loop;
    }

    boolean isCaller() {
        return caller;
    }

    void listen(Listener socketListener) {
        listener = socketListener;
    }

    void join(SimSocket other) {
        peer = other;
        transmit();
    }

    void refuse() {
        network.forget(this);
        loop.execute(() -> lose("connection refused", false));
    }

    /** The process died: only some of what it wrote had left it. */
    void abandon() {
        for (int lost = simulator.random().nextInt(outgoing.size() + 1); lost > 0; lost--) {
            outgoing.pollLast();
        }
        closed = false;
        close();
    }

    void reset() {
        if (peer != null) {
            for (SimSocket end : List.of(this, peer)) {
                end.outgoing.clear();
                end.outgoing.add(END);
                end.transmit();
            }
        }
    }

    void transmit() {
        if (!transmitting && peer != null && !outgoing.isEmpty()) {
            transmitting = true;
            simulator.after(network.delayNanos(), this::arrive);
        }
    }

    private void arrive() {
        transmitting = false;
        if (network.isBlocked(loop, peer.loop)) {
            return;
        }
        while (!outgoing.isEmpty()) {
            byte[] bytes = outgoing.poll();
            if (bytes == END) {
                network.forget(this);
            } else if (simulator.random().nextInt(16) == 0 && bytes.length > 1) {
                int cut = 1 + simulator.random().nextInt(bytes.length - 1);
                outgoing.addFirst(Arrays.copyOfRange(bytes, cut, bytes.length));
                peer.incoming.add(Arrays.copyOf(bytes, cut));
                break;
            }
            peer.incoming.add(bytes);
        }
        peer.loop.execute(peer::deliver);
        transmit();
    }

    private void deliver() {
        while (reading && !closed && !incoming.isEmpty()) {
            byte[] bytes = incoming.poll();
            if (bytes == END) {
                lose("the other side closed it", true);
            } else {
                ByteBuf room = listener.room();
                if (room != null && room.writableBytes() < bytes.length) {
                    incoming.addFirst(Arrays.copyOfRange(bytes, room.writableBytes(), bytes.length));
                }
                listener.onBytes(
                        room == null
                                ? Unpooled.wrappedBuffer(bytes)
                                : room.writeBytes(bytes, 0, Math.min(bytes.length, room.writableBytes())));
            }
        }
    }

    private void lose(String reason, boolean connected) {
        if (!closed) {
            close();
            listener.onClosed(reason, connected);
        }
    }

    @Override
    public String toString() {
        return peer == null ? "nobody" : peer.loop.process().host();
    }
}
