package io.braid.internal.protocol.netty;

import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import io.netty.buffer.ByteBuf;

/** Stands for a socket that the system would not give, as when it is out of file descriptors. It only ever closes. */
final class UnopenedSocket implements Socket {
    private boolean closed;

    UnopenedSocket(Loop loop, Listener listener, String reason) {
        loop.execute(() -> {
            if (!closed) {
                listener.onClosed(reason, false);
            }
        });
    }

    @Override
    public void write(ByteBuf bytes) {
        bytes.release();
    }

    @Override
    public boolean isWritable() {
        return false;
    }

    @Override
    public void setReading(boolean reading) {
        // There is nothing to read.
    }

    @Override
    public void close() {
        closed = true;
    }
}
