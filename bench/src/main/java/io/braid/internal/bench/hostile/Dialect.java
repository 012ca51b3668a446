package io.braid.internal.bench.hostile;

import io.braid.internal.protocol.runtime.Address;
import java.nio.ByteBuffer;
import java.util.List;

/** The bytes that bad clients send to one port. Each method but {@link #refusal} returns whole frames. */
public interface Dialect {
    /** Of a frame that is within the limit, and far more than the node has for requests. */
    int HUGE_BYTES = 30_000_000;

    Address address();

    /** What a caller sends first. It is answered with {@link #preambleBytes} and no frame. */
    byte[] greeting();

    int preambleBytes();

    /** Writes a record batch to the stream that this was made for. */
    byte[] produce(byte[] batch);

    /** Each is answered with an error, and the connection goes on. */
    List<byte[]> refusable();

    /** Each has a sound length, and makes the node hang up. */
    List<byte[]> unreadable();

    /** A request of {@link #HUGE_BYTES}, which lists millions of empty items. */
    byte[] absurd();

    /** Asks for as much of the stream as it may. */
    byte[] fetch(long sessionId, long offset);

    /** Asks for all streams. */
    byte[] listing();

    /** The error in an answer without its length, or the empty string. */
    String refusal(ByteBuffer answer);
}
