package io.braid.internal.cli.terminal;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Recognises a pipe whose reader has gone. Java ignores SIGPIPE and has no exception of its own for it. */
final class ClosedPipe {
    private ClosedPipe() {}

    /** The system words the error in the user's language, so it is compared with one made here on purpose. */
    static boolean caused(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException brokenPipe) {
            return Objects.equals(brokenPipe.getMessage(), failure.getMessage());
        }
    }

    /**
     * Asks poll(2) for errors on stdout, through a package that the launcher opens. Where that is refused the answer is
     * no, and the next write finds out.
     */
    static boolean isStandardOutput() {
        try {
            Method poll = Class.forName("sun.nio.ch.Net")
                    .getDeclaredMethod("poll", FileDescriptor.class, int.class, long.class);
            return poll.trySetAccessible() && (int) poll.invoke(null, FileDescriptor.out, 0, 0L) != 0;
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
