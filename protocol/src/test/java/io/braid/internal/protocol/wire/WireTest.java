package io.braid.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.MessageType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WireTest {
    record Older(int number, String text) {}

    record Newer(int number, String text, long[] more, Older nested, Durability durability) {}

    static Stream<Class<?>> messages() {
        return Stream.concat(
                        Stream.of(Hello.class, Failure.class),
                        Arrays.stream(MessageType.values())
                                .flatMap(type -> Stream.of(type.requestClass(), type.responseClass())))
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("messages")
    void everyMessageReadsBackAsWritten(Class<?> type) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < 10; i++) {
            Object message = anyValue(type, random);
            ByteBuf bytes = bytesOf(message);
            assertThat(Wire.read(bytes, type)).usingRecursiveComparison().isEqualTo(message);
            assertThat(bytes.readableBytes()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("messages")
    void damagedBytesGiveAMessageOrAMalformedException(Class<?> type) throws Exception {
        Random random = new Random(2);
        for (int i = 0; i < 200; i++) {
            ByteBuf bytes = bytesOf(anyValue(type, random));
            bytes.setByte(random.nextInt(bytes.readableBytes()), random.nextInt());
            bytes.writerIndex(random.nextBoolean() ? bytes.writerIndex() : random.nextInt(bytes.writerIndex()));
            try {
                assertThat(Wire.read(bytes, type)).isInstanceOf(type);
            } catch (MalformedException e) {
                assertThat(e).message().isNotBlank();
            }
        }
    }

    @Test
    void aRecordCanGainComponentsAtItsEnd() {
        Newer newer = new Newer(7, "é", new long[] {1}, new Older(1, "x"), Durability.FSYNC);
        assertThat(Wire.read(bytesOf(newer), Older.class)).isEqualTo(new Older(7, "é"));
        assertThat(Wire.read(bytesOf(new Older(7, "é")), Newer.class))
                .usingRecursiveComparison()
                .isEqualTo(new Newer(7, "é", new long[0], new Older(0, ""), Durability.REPLICATED));
    }

    @Test
    void aRecordIsItsLengthAndThenItsComponents() {
        assertThat(ByteBufUtil.hexDump(bytesOf(new Older(7, "ab"))))
                .isEqualTo("0000000a" + "00000007" + "000000026162");
    }

    /** Reordering a record's components compiles and passes every other test, but breaks every other release. */
    @Test
    void messagesAndErrorCodesAreAsListed() throws IOException {
        StringBuilder layouts = new StringBuilder("hello " + Wire.describe(Hello.class) + "\n");
        layouts.append("failure ").append(Wire.describe(Failure.class)).append('\n');
        for (MessageType type : MessageType.values()) {
            layouts.append("%s %s %s\n    -> %s\n"
                    .formatted(
                            type.code(),
                            type,
                            Wire.describe(type.requestClass()),
                            Wire.describe(type.responseClass())));
        }
        for (ErrorCode error : ErrorCode.values()) {
            layouts.append("error %s %s%s\n".formatted(error.code(), error, error.retriable() ? " retriable" : ""));
        }
        Files.writeString(Path.of("target/wire-messages.txt"), layouts);
        assertThat(Path.of("../docs/wire-messages.txt"))
                .as("the list in the docs; the code's is in protocol/target/wire-messages.txt")
                .hasContent(layouts.toString());
    }

    private static ByteBuf bytesOf(Object message) {
        ByteBuf bytes = Unpooled.buffer();
        Wire.write(bytes, message);
        return bytes;
    }

    private static Object anyValue(Type type, Random random) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType list) {
            List<Object> values = new ArrayList<>();
            for (int i = random.nextInt(3); i > 0; i--) {
                values.add(anyValue(list.getActualTypeArguments()[0], random));
            }
            return values;
        }
        Class<?> named = (Class<?>) type;
        if (named.isRecord()) {
            RecordComponent[] components = named.getRecordComponents();
            Object[] values = new Object[components.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = anyValue(components[i].getGenericType(), random);
            }
            return named.getConstructor(Arrays.stream(components)
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new))
                    .newInstance(values);
        }
        return switch (named.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "int" -> random.nextInt();
            case "long" -> random.nextLong();
            case "byte[]" -> {
                byte[] bytes = new byte[random.nextInt(4)];
                random.nextBytes(bytes);
                yield bytes;
            }
            case "int[]" -> random.ints(random.nextInt(4)).toArray();
            case "long[]" -> random.longs(random.nextInt(4)).toArray();
            case "String" -> "añ😀".repeat(random.nextInt(3));
            default -> named.getEnumConstants()[random.nextInt(named.getEnumConstants().length)];
        };
    }
}
