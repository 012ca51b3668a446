package io.braid.internal.protocol.wire;

import io.netty.buffer.ByteBuf;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The types that a component may have. Strings, arrays and lists start with an int32 count. */
final class Codecs {
    private static final Map<Type, Codec> SIMPLE = Map.of(
            boolean.class,
            new Simple("bool", false, (out, value) -> out.writeBoolean((Boolean) value), ByteBuf::readBoolean),
            int.class,
            new Simple("int32", 0, (out, value) -> out.writeInt((Integer) value), ByteBuf::readInt),
            long.class,
            new Simple("int64", 0L, (out, value) -> out.writeLong((Long) value), ByteBuf::readLong),
            String.class,
            new Simple("string", "", (out, value) -> writeString(out, (String) value), Codecs::readString),
            byte[].class,
            new Simple("bytes", new byte[0], (out, value) -> writeBytes(out, (byte[]) value), Codecs::readBytes),
            int[].class,
            new Simple("int32[]", new int[0], (out, value) -> writeInts(out, (int[]) value), Codecs::readInts),
            long[].class,
            new Simple("int64[]", new long[0], (out, value) -> writeLongs(out, (long[]) value), Codecs::readLongs));

    private Codecs() {}

    static Codec of(Type type) {
        Codec simple = SIMPLE.get(type);
        if (simple != null) {
            return simple;
        }
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            return listOf(of(list.getActualTypeArguments()[0]));
        }
        if (type instanceof Class<?> named && (named.isEnum() || named.isRecord())) {
            return named.isEnum() ? enumOf(named) : Wire.codec(named);
        }
        throw new IllegalArgumentException(type + " has no binary form");
    }

    /** Reads a count of things that each take at least {@code bytesEach} of what is left. */
    static int readCount(ByteBuf in, int bytesEach) {
        int count = in.readInt();
        if (count < 0 || count > in.readableBytes() / bytesEach) {
            throw new MalformedException("a count of " + count + " does not fit the bytes after it");
        }
        return count;
    }

    private static Codec enumOf(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        return new Simple(
                "enum" + constants, constants.get(0), (out, value) -> out.writeInt(constants.indexOf(value)), in -> {
                    int index = in.readInt();
                    if (index < 0 || index >= constants.size()) {
                        throw new MalformedException(index + " is not a known " + type.getSimpleName());
                    }
                    return constants.get(index);
                });
    }

    private static Codec listOf(Codec element) {
        return new ListOf(element);
    }

    private static void writeString(ByteBuf out, String value) {
        writeBytes(out, value.getBytes(StandardCharsets.UTF_8));
    }

    private static void writeBytes(ByteBuf out, byte[] bytes) {
        out.writeInt(bytes.length).writeBytes(bytes);
    }

    private static byte[] readBytes(ByteBuf in) {
        byte[] bytes = new byte[readCount(in, 1)];
        in.readBytes(bytes);
        return bytes;
    }

    private static String readString(ByteBuf in) {
        return in.readCharSequence(readCount(in, 1), StandardCharsets.UTF_8).toString();
    }

    private static void writeInts(ByteBuf out, int[] values) {
        out.ensureWritable(Integer.BYTES * (1 + values.length)).writeInt(values.length);
        for (int value : values) {
            out.writeInt(value);
        }
    }

    private static int[] readInts(ByteBuf in) {
        int[] values = new int[readCount(in, Integer.BYTES)];
        Arrays.setAll(values, i -> in.readInt());
        return values;
    }

    private static void writeLongs(ByteBuf out, long[] values) {
        out.ensureWritable(Long.BYTES * (1 + values.length)).writeInt(values.length);
        for (long value : values) {
            out.writeLong(value);
        }
    }

    private static long[] readLongs(ByteBuf in) {
        long[] values = new long[readCount(in, Long.BYTES)];
        Arrays.setAll(values, i -> in.readLong());
        return values;
    }

    private record Simple(
            String describe, Object absent, BiConsumer<ByteBuf, Object> writer, Function<ByteBuf, Object> reader)
            implements Codec {
        @Override
        public void write(ByteBuf out, Object value) {
            writer.accept(out, value);
        }

        @Override
        public Object read(ByteBuf in, Allowance items) {
            return reader.apply(in);
        }
    }

    private record ListOf(Codec element) implements Codec {
        @Override
        public void write(ByteBuf out, Object value) {
            List<?> list = (List<?>) value;
            out.writeInt(list.size());
            list.forEach(item -> element.write(out, item));
        }

        @Override
        public Object read(ByteBuf in, Allowance items) {
            int count = items.take(readCount(in, Integer.BYTES));
            List<Object> list = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                list.add(element.read(in, items));
            }
            return Collections.unmodifiableList(list);
        }

        @Override
        public Object absent() {
            return List.of();
        }

        @Override
        public String describe() {
            return element.describe() + "[]";
        }
    }
}
