package io.braid.internal.node.sim;

import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.TopicTraits;
import io.braid.internal.protocol.message.TransactionId;
import io.netty.buffer.ByteBuf;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes any request that a client may send to the native port, from the components of its record. */
final class FuzzNativeRequests {
    static final List<MessageType> TYPES = Stream.of(MessageType.values())
            .filter(type -> type.sender() != MessageType.Sender.NODE)
            .toList();

    private static final String BEATS = "memberheartbeatsequence";
    private static final String COMMITS = "committersequence";
    private static final Set<String> USUALLY_EMPTY = Set.of("ClaimslaneIds", "deletedStreamIds", "released");

    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    private final FuzzValues values;
    private final Choices choices;

    FuzzNativeRequests(FuzzValues values, Choices choices) {
        this.values = values;
        this.choices = choices;
    }

    /** Writes the request's payload, if it has one, to {@code payload}. */
    Request<?> next(MessageType type, ByteBuf payload) {
        if (type != MessageType.PRODUCE) {
            return (Request<?>) record(type.requestClass());
        }
        List<Produce.Section> sections = new ArrayList<>();
        for (int left = FuzzValues.size(choices); left > 0; left--) {
            int logId = (int) values.number("logId", choices);
            int start = payload.writerIndex();
            int chunks = FuzzValues.size(choices);
            for (int i = 0; i < chunks; i++) {
                payload.writeBytes(FuzzChunks.next(values, choices, false));
            }
            sections.add(new Produce.Section(
                    logId, (int) choices.number(chunks), (int) choices.number(payload.writerIndex() - start)));
        }
        return new Produce(sections);
    }

    void learn(Request<?> request, Object response) {
        if (request instanceof JoinConsumerGroup) {
            values.set(BEATS + " " + COMMITS, 1);
        } else if (request instanceof MemberHeartbeat beat && ((MemberHeartbeat.Result) response).taken()) {
            values.set(BEATS, beat.sequence() + 1);
        } else if (request instanceof CommitOffsets commit) {
            values.set(COMMITS, commit.committer().sequence() + 1);
        }
        for (RecordComponent component : COMPONENTS.get(response.getClass())) {
            try {
                values.learn(component.getName(), component.getAccessor().invoke(response));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    private Object record(Class<?> type) {
        RecordComponent[] components = COMPONENTS.get(type);
        Class<?>[] types = new Class<?>[components.length];
        Object[] fields = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            fields[i] = value(nameOf(type, components[i].getName()), components[i].getGenericType());
        }
        try {
            return type.getConstructor(types).newInstance(fields);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static String nameOf(Class<?> type, String field) {
        if (field.equals("logId") && ConsumerGroupRequest.class.isAssignableFrom(type)) {
            return "homeLogId";
        }
        if (type == MemberHeartbeat.class
                || type == MemberHeartbeat.Claims.class
                || type == CommitOffsets.Committer.class) {
            return field.equals("sequence") || field.equals("laneIds") ? type.getSimpleName() + field : field;
        }
        return field.equals("name") && type == TopicTraits.Config.class ? "configName" : field;
    }

    /** A member that usually claimed, released or deleted something would never hold a lane. */
    private int size(String name) {
        int size = FuzzValues.size(choices);
        boolean usuallyEmpty = name.equals("claims") ? values.usual(BEATS) > 1 : USUALLY_EMPTY.contains(name);
        return usuallyEmpty && size < 2 ? 1 - size : size;
    }

    private Object value(String name, Type type) {
        if (type instanceof ParameterizedType list) {
            return IntStream.range(0, size(name))
                    .mapToObj(i -> value(name, list.getActualTypeArguments()[0]))
                    .toList();
        }
        Class<?> kind = (Class<?>) type;
        if (kind.isArray()) {
            Object array = Array.newInstance(kind.componentType(), size(name));
            for (int i = 0; i < Array.getLength(array); i++) {
                Array.set(array, i, value(name, kind.componentType()));
            }
            return array;
        } else if (kind == TransactionId.class && !choices.flag()) {
            return CommitOffsets.NO_TRANSACTION;
        } else if (kind.isRecord()) {
            return record(kind);
        } else if (kind.isEnum()) {
            return choices.of(List.of(kind.getEnumConstants()));
        }
        return switch (kind.getSimpleName()) {
            case "boolean" -> (Object) (choices.flag() != name.equals("offeredAll"));
            case "byte" -> (Object) (byte) choices.below(256);
            case "int" -> (Object) (int) values.number(name, choices);
            case "long" -> (Object) values.number(name, choices);
            default -> values.text(name, choices);
        };
    }
}
