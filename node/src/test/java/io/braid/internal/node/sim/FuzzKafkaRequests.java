package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.fuzz.Choices;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Makes any request of Kafka's protocol from its schema, and reads the answer by that too. */
final class FuzzKafkaRequests {
    private static final long CLUSTER_BITS = Topic.clusterBits(SimCluster.CLUSTER_ID);

    /** Each of these is null unless the choice says otherwise. */
    private static final Set<String> SELDOM_SET =
            Set.of("group_instance_id", "instance_id", "cluster_id", "subscribed_topic_regex");

    private final FuzzValues values;
    private final Choices choices;

    FuzzKafkaRequests(FuzzValues values, Choices choices) {
        this.values = values;
        this.choices = choices;
    }

    /** A frame with its length. The correlation id has the key and the version, which the answer needs. */
    ByteBuf next(ApiKeys key, short version) {
        ByteBuf frame = Unpooled.buffer().writeInt(0).writeShort(key.id).writeShort(version);
        frame.writeShort(key.id).writeShort(version).writeShort(1).writeByte('f');
        frame.writeZero(key.requestHeaderVersion(version) > 1 ? 1 : 0);
        Struct fields = struct("", key.messageType.requestSchemas()[version]);
        ByteBuffer bytes = ByteBuffer.allocate(fields.sizeOf());
        fields.writeTo(bytes);
        return frame.writeBytes(bytes.flip()).setInt(0, frame.writerIndex() - Integer.BYTES);
    }

    /** Fails unless {@code answer}, which is without its length, has the form of its version. */
    static void learn(FuzzValues values, ByteBuffer answer) {
        ApiKeys key = ApiKeys.forId(answer.getShort());
        short version = answer.getShort();
        answer.position(answer.position() + key.responseHeaderVersion(version));
        Struct fields = key.messageType.responseSchemas()[version].read(answer);
        assertThat(answer.remaining()).as("bytes after the answer to %s", key).isZero();
        for (BoundField field : fields.schema().fields()) {
            values.learn(field.def.name, fields.get(field));
        }
    }

    private Struct struct(String name, Schema schema) {
        Struct struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            boolean config = name.equals("configs") && field.def.name.equals("name");
            struct.set(field, value(config ? "configName" : field.def.name, field.def.type));
        }
        return struct;
    }

    private Object value(String name, Type type) {
        if (type instanceof TaggedFields tagged) {
            Map<Integer, Object> present = new TreeMap<>();
            if (tagged.numFields() > 0 && choices.rarely()) {
                new TreeMap<>(tagged.fields()).forEach((tag, field) -> present.put(tag, value(field.name, field.type)));
            }
            return present;
        } else if (type.isNullable() && (choices.below(4) == 3) != SELDOM_SET.contains(name)) {
            return null;
        } else if (type instanceof Schema schema) {
            return struct(name, schema);
        } else if (type.isArray()) {
            int size = FuzzValues.size(choices);
            return IntStream.range(0, name.equals("assignments") ? size ^ choices.below(2) : size)
                    .mapToObj(i -> value(name, type.arrayElementType().orElseThrow()))
                    .toArray();
        }
        String kind = ((Type.DocumentedType) type).typeName();
        return switch (kind.substring(kind.lastIndexOf('_') + 1)) {
            case "BOOLEAN" -> (Object) choices.flag();
            case "INT8" -> (Object) (byte) values.number(name, choices);
            case "INT16" -> (Object) (short) values.number(name, choices);
            case "INT32" -> (Object) (int) values.number(name, choices);
            case "INT64" -> (Object) values.number(name, choices);
            case "UUID" ->
                choices.rarely() ? Uuid.ZERO_UUID : new Uuid(CLUSTER_BITS, values.number("streamId", choices));
            case "BYTES" -> subscription();
            case "RECORDS" -> records();
            default -> values.text(name, choices);
        };
    }

    private ByteBuffer subscription() {
        ByteBuf bytes = Unpooled.wrappedBuffer(ConsumerProtocol.serializeSubscription(
                new ConsumerPartitionAssignor.Subscription(List.of(values.text("topic", choices)))));
        choices.garble(bytes);
        return bytes.nioBuffer(0, choices.rarely() ? choices.below(bytes.writerIndex()) : bytes.writerIndex());
    }

    private MemoryRecords records() {
        ByteBuf batches = Unpooled.buffer();
        for (int left = FuzzValues.size(choices); left > 0; left--) {
            batches.writeBytes(FuzzChunks.next(values, choices, true).skipBytes(Chunk.ENVELOPE_BYTES));
        }
        int cutBytes = choices.rarely() ? choices.below(batches.writerIndex() + 1) : 0;
        return MemoryRecords.readableRecords(
                batches.nioBuffer(0, batches.writerIndex() - cutBytes).slice());
    }
}
