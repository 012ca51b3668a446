package io.braid.internal.node.sim;

import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.sim.SimLoop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** A connection that sends whatever it is given, and cuts what comes back into frames. */
final class FuzzSocket implements Socket.Listener {
    private final Socket socket;
    private final Consumer<ByteBuffer> onFrame;
    private final ByteBuf received = Unpooled.buffer();
    private boolean hungUp;

    /** With a null {@code onFrame}, nothing that comes back is looked at. */
    FuzzSocket(SimLoop loop, Address address, Consumer<ByteBuffer> onFrame) {
        this.socket = loop.connect(address, this);
        this.onFrame = onFrame;
    }

    void send(ByteBuf bytes) {
        socket.write(bytes);
    }

    void close() {
        socket.close();
    }

    boolean isHungUp() {
        return hungUp;
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        if (onFrame != null) {
            received.writeBytes(bytes);
        }
        bytes.release();
        while (received.isReadable(Integer.BYTES)
                && received.isReadable(Integer.BYTES + received.getInt(received.readerIndex()))) {
            onFrame.accept(received.readSlice(received.readInt()).nioBuffer());
        }
        received.discardReadBytes();
    }

    @Override
    public void onClosed(String reason, boolean connected) {
        hungUp = true;
    }
}
