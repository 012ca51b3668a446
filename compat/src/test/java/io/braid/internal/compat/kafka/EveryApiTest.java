package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.client.Position;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends each request that a node offers without logging in, without any permission, and with every permission on other
 * names. A new one fails here until it has a sample, and a handler that refuses it.
 */
class EveryApiTest {
    private static final String OWN = Secured.OWN;
    private static final Set<ApiKeys> BEFORE_LOGIN =
            Set.of(ApiKeys.API_VERSIONS, ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE);

    /** It names the brokers, as every answer to Metadata does. */
    private static final Set<ApiKeys> FOR_ANY_USER = Set.of(ApiKeys.DESCRIBE_CLUSTER);

    private static final Set<ApiKeys> LISTINGS = Set.of(ApiKeys.LIST_GROUPS, ApiKeys.LIST_TRANSACTIONS);

    /** The version, and the fields as JSON, in which # stands for the name. Others keep their defaults. */
    private static final String SAMPLES = """
            PRODUCE 12 {acks: 1, topicData: [{name: #, partitionData: [{}]}]}
            FETCH 12 {topics: [{topic: #, partitions: [{}]}]}
            LIST_OFFSETS 9 {topics: [{name: #, partitions: [{}]}]}
            METADATA 12 {topics: [{name: #}]}
            OFFSET_COMMIT 9 {groupId: #, topics: [{name: #, partitions: [{}]}]}
            OFFSET_FETCH 9 {groups: [{groupId: #}]}
            FIND_COORDINATOR 3 {key: #}
            JOIN_GROUP 9 {groupId: #, sessionTimeoutMs: 9000, protocolType: #, protocols: [{name: #}]}
            HEARTBEAT 4 {groupId: #}
            LEAVE_GROUP 5 {groupId: #, members: [{}]}
            SYNC_GROUP 4 {groupId: #}
            DESCRIBE_GROUPS 5 {groups: [#]}
            LIST_GROUPS 5 {}
            CREATE_TOPICS 7 {topics: [{name: #}]}
            DELETE_TOPICS 5 {topicNames: [#]}
            DELETE_RECORDS 2 {topics: [{name: #, partitions: [{}]}]}
            INIT_PRODUCER_ID 4 {transactionalId: #, transactionTimeoutMs: 9000}
            OFFSET_FOR_LEADER_EPOCH 4 {topics: [{topic: #, partitions: [{}]}]}
            ADD_PARTITIONS_TO_TXN 3 {v3AndBelowTransactionalId: #, v3AndBelowTopics: [{name: #, partitions: [0]}]}
            ADD_OFFSETS_TO_TXN 3 {transactionalId: #, groupId: #}
            END_TXN 4 {transactionalId: #}
            TXN_OFFSET_COMMIT 4 {transactionalId: #, groupId: #, topics: [{name: #, partitions: [{}]}]}
            DESCRIBE_CONFIGS 4 {resources: [{resourceType: 2, resourceName: #}]}
            ALTER_CONFIGS 2 {resources: [{resourceType: 2, resourceName: #}]}
            CREATE_PARTITIONS 3 {topics: [{name: #, count: 2}]}
            DELETE_GROUPS 2 {groupsNames: [#]}
            INCREMENTAL_ALTER_CONFIGS 1 {resources: [{resourceType: 2, resourceName: #}]}
            LIST_PARTITION_REASSIGNMENTS 0 {}
            OFFSET_DELETE 0 {groupId: #}
            DESCRIBE_CLUSTER 1 {}
            DESCRIBE_PRODUCERS 0 {topics: [{name: #, partitionIndexes: [0]}]}
            DESCRIBE_TRANSACTIONS 0 {transactionalIds: [#]}
            LIST_TRANSACTIONS 1 {}
            CONSUMER_GROUP_HEARTBEAT 1 {groupId: #}
            CONSUMER_GROUP_DESCRIBE 0 {groupIds: [#]}
            """;

    private record Sample(int version, ApiMessage request) {}

    static Stream<ApiKeys> offered() throws Exception {
        try (Line owner = Secured.line("owner")) {
            owner.ask(new InitProducerIdRequestData().setTransactionalId(OWN).setTransactionTimeoutMs(9000), 4);
            Secured.cluster().admin().admin().commitPositions(OWN, List.of(new Position(OWN, 0, 0, 0)));
            ApiVersionsResponseData versions = owner.ask(new ApiVersionsRequestData(), 0);
            return versions.apiKeys().stream()
                    .map(api -> ApiKeys.forId(api.apiKey()))
                    .filter(key -> !BEFORE_LOGIN.contains(key));
        }
    }

    @ParameterizedTest
    @MethodSource("offered")
    void aRequestNeedsALoginAndItsPermission(ApiKeys key) throws Exception {
        Sample sample = sampleOf(key);
        try (Line stranger = Secured.line(null)) {
            stranger.send(sample.request, sample.version);
            stranger.assertClosed();
        }
        for (String user : List.of("nobody", "neighbour")) {
            String answer = answer(user, sample);
            if (LISTINGS.contains(key)) {
                assertThat(answer).doesNotContain(OWN);
                assertThat(answer("owner", sample)).contains(OWN);
            } else if (!FOR_ANY_USER.contains(key)) {
                assertThat(answer)
                        .as(user)
                        .containsPattern(Stream.of(
                                        Errors.TOPIC_AUTHORIZATION_FAILED,
                                        Errors.GROUP_AUTHORIZATION_FAILED,
                                        Errors.CLUSTER_AUTHORIZATION_FAILED,
                                        Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED)
                                .map(error -> "rrorCode=" + error.code() + "\\b")
                                .collect(Collectors.joining("|")));
            }
        }
    }

    @Test
    void aTopicsIdIsNoWayRoundItsName() throws Exception {
        try (Line owner = Secured.line("owner");
                Line neighbour = Secured.line("neighbour")) {
            Uuid id = Scenario.metadata(owner, OWN).topicId();
            FetchRequestData fetch = Requests.fetch("", Requests.from(0, 0));
            fetch.topics().get(0).setTopicId(id);
            for (ApiMessage request : List.of(
                    fetch,
                    new MetadataRequestData()
                            .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setTopicId(id))),
                    new DeleteTopicsRequestData()
                            .setTopics(List.of(new DeleteTopicsRequestData.DeleteTopicState().setTopicId(id))))) {
                assertThat(neighbour.<ApiMessage>ask(request).toString())
                        .contains("errorCode=" + Errors.TOPIC_AUTHORIZATION_FAILED.code())
                        .doesNotContain(OWN);
            }
        }
    }

    private static String answer(String user, Sample sample) throws Exception {
        try (Line line = Secured.line(user)) {
            return line.<ApiMessage>ask(sample.request, sample.version).toString();
        }
    }

    private static Sample sampleOf(ApiKeys key) throws Exception {
        List<String> lines =
                SAMPLES.lines().filter(line -> line.startsWith(key + " ")).toList();
        assertThat(lines).as("a new request needs a sample here").hasSize(1);
        String[] parts = lines.get(0).split(" ", 3);
        ApiMessage request = key.messageType.newRequest();
        fill(
                request,
                new ObjectMapper()
                        .readTree(parts[2].replaceAll("(\\w+):", "\"$1\":").replace("#", '"' + OWN + '"')));
        return new Sample(Integer.parseInt(parts[1]), request);
    }

    @SuppressWarnings("unchecked")
    private static <T> T fill(T message, JsonNode fields) throws Exception {
        for (Map.Entry<String, JsonNode> given : fields.properties()) {
            Field field = message.getClass().getDeclaredField(given.getKey());
            field.setAccessible(true);
            if (!given.getValue().isArray()) {
                field.set(message, new ObjectMapper().treeToValue(given.getValue(), field.getType()));
                continue;
            }
            Type list = field.getType() == List.class
                    ? field.getGenericType()
                    : field.getType().getGenericSuperclass();
            Class<?> type = (Class<?>) ((ParameterizedType) list).getActualTypeArguments()[0];
            JsonNode item = given.getValue().get(0);
            Collection<Object> items =
                    field.getType() == List.class ? new ArrayList<>() : (Collection<Object>) field.get(message);
            items.add(
                    item.isObject()
                            ? fill(type.getConstructor().newInstance(), item)
                            : new ObjectMapper().treeToValue(item, type));
            field.set(message, items);
        }
        return message;
    }
}
