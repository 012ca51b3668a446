package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.internal.node.access.Authority;
import io.braid.internal.node.access.SecureCluster;
import io.braid.internal.protocol.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kafka's clients on a node with TLS and users. */
class LoginTest {
    private final String topic = Secured.OWN + "-" + UUID.randomUUID();

    @ParameterizedTest
    @CsvSource({"SCRAM-SHA-256, classic", "SCRAM-SHA-512, consumer", "PLAIN, consumer"})
    void apachesClientsWorkWithinTheirPermissions(String mechanism, String protocol) throws Exception {
        Map<String, Object> settings = Secured.settings(mechanism, "owner", SecureCluster.PASSWORD);
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
            assertThat(admin.listTopics().names().get()).contains(topic).doesNotContain("next-door");
        }
        try (KafkaProducer<String, String> producer = producer(with(settings, "transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, "one"));
            producer.commitTransaction();
        }
        settings.putAll(Map.of("group.id", topic, "group.protocol", protocol, "auto.offset.reset", "earliest"));
        try (KafkaConsumer<String, String> consumer = consumer(settings)) {
            if (protocol.equals("classic")) {
                consumer.subscribe(List.of(topic));
            } else {
                consumer.subscribe(new SubscriptionPattern(topic + "|next-door"));
            }
            await().atMost(Scenario.PATIENCE)
                    .pollInSameThread()
                    .until(() -> !consumer.poll(Duration.ofMillis(50)).isEmpty());
            consumer.commitSync();
            assertThat(consumer.assignment()).hasSize(2);
        }
    }

    @Test
    void aRevocationReachesAnOpenFetchSession() throws Exception {
        SecureCluster cluster = Secured.cluster();
        cluster.addUser("fickle", topic, Permission.READ, Permission.WRITE);
        cluster.admin().admin().createStream(topic);
        Map<String, Object> settings = Secured.settings("SCRAM-SHA-256", "fickle", SecureCluster.PASSWORD);
        try (KafkaProducer<String, String> producer = producer(settings);
                KafkaConsumer<String, String> consumer = consumer(with(settings, "auto.offset.reset", "earliest"))) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            producer.send(new ProducerRecord<>(topic, "seen")).get();
            assertThat(consumer.poll(Scenario.PATIENCE)).hasSize(1);

            cluster.admin().admin().users().revoke("fickle", Resource.streams(topic), Permission.READ);
            producer.send(new ProducerRecord<>(topic, "unseen")).get();

            assertThatThrownBy(() -> consumer.poll(Scenario.PATIENCE)).isInstanceOf(TopicAuthorizationException.class);
        }
    }

    @Test
    void apachesClientNamesEachMistake() throws Exception {
        for (String mechanism : List.of("SCRAM-SHA-256", "PLAIN")) {
            assertFails(Secured.settings(mechanism, "owner", "not the password"), "the password is wrong");
            Map<String, Object> right = Secured.settings(mechanism, "owner", SecureCluster.PASSWORD);
            assertFails(with(right, "security.protocol", "SASL_PLAINTEXT"), "Port needs TLS: use SASL_SSL.");
            assertFails(
                    with(right, "ssl.truststore.location", otherAuthority()),
                    "unable to find valid certification path");
        }
    }

    @Test
    @Tag("slow")
    void kcatWorksAndNamesEachMistake() throws Exception {
        for (String mechanism : List.of("SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN")) {
            kcat("-X", "sasl.mechanism=" + mechanism, "-P", "-t", topic)
                    .withInput(mechanism + "\n")
                    .output();
        }
        assertThat(kcat("-G", topic, "-X", "auto.offset.reset=earliest", "-e", topic)
                        .output()
                        .lines())
                .containsExactly("SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN");

        assertThat(kcat("-X", "sasl.password=not the password", "-L").failure()).contains("the password is wrong");
        assertThat(kcat("-X", "ssl.ca.location=" + otherAuthority(), "-L").failure())
                .contains("certificate verify failed");
        assertThat(kcat("-X", "security.protocol=SASL_PLAINTEXT", "-L").failure())
                .contains("Port needs TLS: use SASL_SSL.");
        assertThat(kcat("-X", "security.protocol=PLAINTEXT", "-L").failure()).contains("security.protocol");
    }

    @Test
    void theFirstHandshakeIsFollowedByBareTokens() throws Exception {
        try (Line line = Secured.line(null)) {
            line.ask(new SaslHandshakeRequestData().setMechanism("PLAIN"), 0);
            line.sendFrame(ByteBuffer.wrap(Secured.plain("owner")));
            assertThat(line.receiveFrame().remaining()).isZero();
            assertThat(Scenario.metadata(line, Secured.OWN).errorCode()).isZero();
        }
    }

    @Test
    void aRefusedLoginIsTheLastAnswerAndAStrangersFramesAreFewAndSmall() throws Exception {
        try (Line line = Secured.line(null)) {
            line.ask(new SaslHandshakeRequestData().setMechanism("PLAIN"));
            SaslAuthenticateResponseData answer =
                    line.ask(new SaslAuthenticateRequestData().setAuthBytes(Secured.plain("unheard-of")));
            assertThat(answer.errorCode()).isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
            line.assertClosed();
        }
        try (Line line = Secured.line(null)) {
            for (int i = 0; i < 8; i++) {
                line.ask(new ApiVersionsRequestData(), 0);
            }
            line.send(new ApiVersionsRequestData(), 0);
            line.assertClosed();
        }
        try (Line line = Secured.line(null)) {
            line.sendBytes(
                    ByteBuffer.allocate(4).putInt(Limits.MAX_GREETING_BYTES + 1).array());
            line.assertClosed();
        }
    }

    private static void assertFails(Map<String, Object> settings, String phrase) {
        try (Admin admin = Admin.create(settings)) {
            assertThatThrownBy(admin.listTopics().names()::get).hasStackTraceContaining(phrase);
        }
    }

    private static String otherAuthority() throws IOException {
        return Secured.cluster()
                .write("other.pem", new Authority(SecureCluster.VALIDITY).own().certificate())
                .toString();
    }

    private static Program kcat(String... more) throws IOException {
        SecureCluster cluster = Secured.cluster();
        Object[] settings = Stream.of(
                        "security.protocol=SASL_SSL",
                        "ssl.ca.location=" + cluster.folder.resolve("ca.pem"),
                        "sasl.mechanism=SCRAM-SHA-256",
                        "sasl.username=owner",
                        "sasl.password=" + SecureCluster.PASSWORD)
                .flatMap(setting -> Stream.of("-X", setting))
                .toArray();
        return new Program("kcat", "-b", cluster.kafka(), settings, more);
    }

    private static Map<String, Object> with(Map<String, Object> settings, String key, String value) {
        Map<String, Object> changed = new HashMap<>(settings);
        changed.put(key, value);
        return changed;
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static KafkaConsumer<String, String> consumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }
}
