package io.braid.internal.protocol.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The binary form of one record class. */
final class RecordCodec implements Codec {
    private final Constructor<?> constructor;
    private final Method[] accessors;
    private final Codec[] codecs;

    RecordCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        accessors = new Method[components.length];
        codecs = new Codec[components.length];
        Class<?>[] types = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            codecs[i] = Codecs.of(components[i].getGenericType());
            accessors[i] = components[i].getAccessor();
            accessors[i].setAccessible(true);
        }
        try {
            constructor = type.getDeclaredConstructor(types);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        constructor.setAccessible(true);
    }

    @Override
    public void write(ByteBuf out, Object value) {
        int start = out.writeInt(0).writerIndex();
        try {
            for (int i = 0; i < codecs.length; i++) {
                codecs[i].write(out, accessors[i].invoke(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        out.setInt(start - Integer.BYTES, out.writerIndex() - start);
    }

    @Override
    public Object read(ByteBuf in, Allowance items) {
        return readComponents(in.readSlice(Codecs.readCount(in, 1)), items);
    }

    @Override
    public Object absent() {
        return readComponents(Unpooled.EMPTY_BUFFER, new Allowance(0));
    }

    @Override
    public String describe() {
        return IntStream.range(0, codecs.length)
                .mapToObj(i -> accessors[i].getName() + " " + codecs[i].describe())
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private Object readComponents(ByteBuf in, Allowance items) {
        Object[] values = new Object[codecs.length];
        for (int i = 0; i < codecs.length; i++) {
            values[i] = in.isReadable() ? codecs[i].read(in, items) : codecs[i].absent();
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new MalformedException(String.valueOf(e.getTargetException().getMessage()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
