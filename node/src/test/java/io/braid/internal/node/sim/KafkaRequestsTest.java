package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.kafka.cluster.Topic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** A fault on a core stops its node, so no request that is well-formed may cause one, whatever it says. */
class KafkaRequestsTest {
    private static final List<String> TEXTS = List.of(
            "a",
            "a",
            "a",
            "a",
            "b",
            "",
            "consumer",
            "range",
            "retention.ms",
            "cleanup.policy",
            "1",
            "$consumer-groups",
            "\0(",
            "x".repeat(Short.MAX_VALUE));
    private static final long[] NUMBERS = {
        0,
        0,
        0,
        0,
        1,
        1,
        1,
        2,
        -1,
        -1,
        -2,
        -3,
        7000,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private final SimCluster cluster = SimCluster.start(layout -> {
        layout.brokers = 1;
        layout.cores = 2;
    });
    private final Random random = cluster.simulator.random();
    private final List<String> memberIds = new ArrayList<>(List.of(""));

    @Test
    void everyVersionOfEveryRequestIsAnsweredWhateverItsFieldsSay() {
        SimKafkaClient client = new SimKafkaClient(cluster);
        ApiVersionsResponseData offered =
                (ApiVersionsResponseData) ask(client, new ApiVersionsRequestData(), (short) 0);
        List<ApiVersionsResponseData.ApiVersion> apis = List.copyOf(offered.apiKeys());
        Set<ApiKeys> unanswered = new TreeSet<>();

        for (int i = 0; i < Integer.getInteger("requests", 6000); i++) {
            ApiVersionsResponseData.ApiVersion api = apis.get(random.nextInt(apis.size()));
            ApiKeys key = ApiKeys.forId(api.apiKey());
            short version = (short) random.nextInt(key.oldestVersion(), api.maxVersion() + 1);
            Struct fields = struct(key.messageType.requestSchemas()[version]);
            ByteBuffer bytes = ByteBuffer.allocate(fields.sizeOf());
            fields.writeTo(bytes);
            ApiMessage request = key.messageType.newRequest();
            request.read(new ByteBufferAccessor(bytes.flip()), version);
            ApiMessage response = ask(client, request, version);
            if (response == null) {
                unanswered.add(key);
            } else if (response instanceof JoinGroupResponseData joined) {
                memberIds.add(0, joined.memberId());
            }
        }

        // These may wait for longer than the client does, or want no answer.
        assertThat(unanswered).isSubsetOf(ApiKeys.PRODUCE, ApiKeys.FETCH, ApiKeys.JOIN_GROUP, ApiKeys.SYNC_GROUP);
        cluster.awaitHealthy();
    }

    private ApiMessage ask(SimKafkaClient client, ApiMessage request, short version) {
        CompletableFuture<ApiMessage> answer = new CompletableFuture<>();
        client.ask(0, request, version, answer::complete, () -> answer.complete(null));
        return cluster.await("an answer", answer);
    }

    private Struct struct(Schema schema) {
        Struct struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            struct.set(field, value(field.def.name, field.def.type));
        }
        return struct;
    }

    private Object value(String name, Type type) {
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        if (type instanceof TaggedFields) {
            return new TreeMap<>();
        } else if (type.isNullable() && random.nextInt(4) == 0) {
            return null;
        } else if (type instanceof Schema schema) {
            return struct(schema);
        } else if (type.isArray()) {
            return Stream.generate(() -> value(name, type.arrayElementType().orElseThrow()))
                    .limit(random.nextInt(5) == 0 ? random.nextInt(4) : 1)
                    .toArray();
        }
        return switch (((Type.DocumentedType) type)
                .typeName()
                .replace("COMPACT_", "")
                .replace("NULLABLE_", "")) {
            case "BOOLEAN" -> random.nextBoolean();
            case "INT8" -> (Object) (byte) (name.equals("resource_type") ? 2 : number);
            case "INT16" -> (Object) (short) number;
            case "INT32" ->
                (Object) (int) (name.equals("num_partitions") || name.equals("count") ? number % 5 : number);
            case "INT64" -> (Object) number;
            case "UUID" -> new Uuid(Topic.clusterBits(SimCluster.CLUSTER_ID), number);
            case "BYTES" -> ByteBuffer.allocate(random.nextInt(8));
            case "RECORDS" -> records(number);
            default ->
                name.equals("member_id") && random.nextBoolean()
                        ? memberIds.get(random.nextInt(Math.min(3, memberIds.size())))
                        : TEXTS.get(random.nextInt(TEXTS.size()));
        };
    }

    private MemoryRecords records(long number) {
        SimpleRecord record = new SimpleRecord(new byte[3]);
        MemoryRecords whole = random.nextBoolean()
                ? MemoryRecords.withRecords(Compression.NONE, record)
                : MemoryRecords.withTransactionalRecords(
                        Compression.NONE, number & 3, (short) random.nextInt(2), 0, record);
        return random.nextInt(5) > 0
                ? whole
                : MemoryRecords.readableRecords(whole.buffer().limit(random.nextInt(whole.sizeInBytes())));
    }
}
