package io.braid.internal.protocol.wire;

import io.netty.buffer.ByteBuf;

/** The binary form of one type of component. */
interface Codec {
    void write(ByteBuf out, Object value);

    Object read(ByteBuf in, Allowance items);

    /** The value of a component that an older writer did not have. */
    Object absent();

    String describe();
}
