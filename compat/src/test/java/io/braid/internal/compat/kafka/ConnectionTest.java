package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("conformance")
class ConnectionTest extends Scenario {
    @Test
    void anApiVersionsRequestThatIsTooNewIsRefusedInVersionZeroAndTheConnectionStays() throws Exception {
        Line line = anyLine();

        line.sendFrame(ByteBuffer.allocate(16)
                .putShort(ApiKeys.API_VERSIONS.id)
                .putShort((short) 999)
                .putInt(7)
                .rewind());
        ByteBuffer frame = line.receiveFrame();

        assertThat(frame.getInt()).isEqualTo(7);
        ApiVersionsResponseData refusal = new ApiVersionsResponseData(new ByteBufferAccessor(frame), (short) 0);
        assertThat(frame.remaining()).isZero();
        assertThat(refusal.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
        assertThat(refusal.apiKeys().find(ApiKeys.API_VERSIONS.id).maxVersion()).isGreaterThanOrEqualTo((short) 3);
        assertThat(versions(line).errorCode()).isZero();
    }

    @Test
    void eachApiHasTheVersionsOfThisReleaseAndProduceStartsAtZero() throws Exception {
        ApiVersionsResponseData.ApiVersionCollection offered =
                versions(anyLine()).apiKeys();

        assertThat(offered).hasSizeGreaterThan(35).allSatisfy(api -> {
            ApiKeys key = ApiKeys.forId(api.apiKey());
            assertThat(api.minVersion()).as(key.name).isEqualTo(key == ApiKeys.PRODUCE ? 0 : key.oldestVersion());
            assertThat(api.maxVersion())
                    .as(key.name)
                    .isGreaterThanOrEqualTo(key == ApiKeys.ADD_PARTITIONS_TO_TXN ? 3 : key.latestVersion(false));
        });
    }

    @Test
    void everyVersionOfMetadataProduceFetchAndListOffsetsIsAnswered() throws Exception {
        create(1);
        Uuid id = describe().topicId();
        Line line = leaderLine();
        int written = 0;

        for (short version : ApiKeys.METADATA.allVersions()) {
            MetadataResponseData response = line.ask(
                    new MetadataRequestData()
                            .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(topic))),
                    version);
            assertThat(response.brokers()).hasSize(Servers.BROKERS);
            assertThat(response.topics().find(topic).partitions().get(0).isrNodes())
                    .hasSize(Servers.BROKERS);
        }
        for (short version : ApiKeys.PRODUCE.allVersions()) {
            ProduceRequestData request = Requests.produce(first, Requests.plain("v" + version));
            request.topicData().iterator().next().setTopicId(id);
            assertThat(Requests.outcome(line.ask(request, version))).isEqualTo(written++);
        }
        for (short version : ApiKeys.FETCH.allVersions()) {
            FetchRequestData request = Requests.fetch(topic, Requests.from(0, 0));
            request.topics().get(0).setTopicId(id);
            assertThat(Requests.values(
                            Requests.partitions(line.ask(request, version)).get(0)))
                    .hasSize(written);
        }
        for (short version : ApiKeys.LIST_OFFSETS.allVersions()) {
            ListOffsetsResponseData response = line.ask(Requests.listOffsets(first, -1), version);
            assertThat(response.topics().get(0).partitions().get(0).offset()).isEqualTo(written);
        }
    }

    @Test
    void answersComeInTheOrderAskedAndNoneForAcksZero() throws Exception {
        create(1);
        Line line = leaderLine();

        line.send(Requests.fetch(topic, Requests.from(0, 0)).setMinBytes(1).setMaxWaitMs(200), 12);
        for (int i = 0; i < 200; i++) {
            line.send(Requests.produce(first, Requests.plain("v" + i)).setAcks((short) (i % 2 - 1)), 9);
        }
        line.send(new ApiVersionsRequestData(), 0);

        assertThat(Requests.values(Requests.partitions(line.receive()).get(0))).isEmpty();
        for (int i = 0; i < 200; i += 2) {
            assertThat(Requests.outcome(line.receive())).isEqualTo(i);
        }
        assertThat(line.<ApiVersionsResponseData>receive().errorCode()).isZero();
    }

    @Test
    void whatAProducerSendsWithAcksZeroIsStoredThoughItLeavesAtOnce() throws Exception {
        create(1);
        try (Line line = leaderLine()) {
            for (int i = 0; i < 50; i++) {
                line.send(Requests.produce(first, Requests.plain("v" + i)).setAcks((short) 0), 9);
            }
        }

        eventually().until(() -> offset(OffsetSpec.latest()) == 50);
        assertThat(values(readAll())).startsWith("v0", "v1").endsWith("v49");
    }

    @Test
    void aRefusedBatchWithAcksZeroClosesTheConnection() throws Exception {
        Line line = anyLine();

        line.send(Requests.produce(first, Requests.plain("nowhere")).setAcks((short) 0), 9);

        line.assertClosed();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0000000c7fff00000000000100000000",
                "0000000c000000020000000100000000",
                "7fffffff00",
                "0000000c0003000100000001ffff7fff"
            })
    void bytesThatAreNoRequestCloseTheirConnectionAndNoOther(String hex) throws Exception {
        Line bad = anyLine();
        Line good = anyLine();

        bad.sendBytes(HexFormat.of().parseHex(hex));

        bad.assertClosed();
        assertThat(versions(good).errorCode()).isZero();
    }

    private static ApiVersionsResponseData versions(Line line) throws IOException {
        return line.ask(
                new ApiVersionsRequestData().setClientSoftwareName("line").setClientSoftwareVersion("1"));
    }
}
