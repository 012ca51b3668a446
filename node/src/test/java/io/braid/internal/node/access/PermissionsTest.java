package io.braid.internal.node.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Consumer;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Permission;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Resource;
import io.braid.client.Security;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.TransactionalProducer;
import io.braid.client.Users;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users and their permissions, through the public client, on three nodes. */
class PermissionsTest {
    private static final byte[] VALUE = {1};
    private static SecureCluster cluster;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = new SecureCluster(folder, 3, Map.of("backups", "3"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aTenantDoesAllWithinItsPrefixAndSeesNothingElse() {
        cluster.addUser("tenant", "m.", Permission.ADMIN);
        admin().createStreams(
                        IntStream.range(0, 30)
                                .mapToObj(i -> (i % 2 == 0 ? "a." : "z.") + i)
                                .toList(),
                        StreamConfig.defaults());
        users().grant("tenant", Resource.stream("z.29"), Permission.READ);
        Braid tenant = cluster.connect("tenant");
        tenant.admin()
                .createStreams(List.of("m.in", "m.out"), StreamConfig.defaults().withStreamlets(3));
        try (TransactionalProducer producer = tenant.producer().buildTransactional("m.job")) {
            producer.begin();
            producer.send("m.in", VALUE);
            tenant.admin().commitTransaction(producer.prepare());
        }
        try (ConsumerGroupMember member = tenant.consumer()
                .streams("m.in")
                .from(Start.earliest())
                .consumerGroup("m.readers")
                .build()) {
            await().until(() -> !member.poll(Duration.ofMillis(50)).isEmpty());
            member.commit();
        }

        assertThat(tenant.admin().listStreams("", "", 3))
                .extracting(StreamInfo::name)
                .containsExactly("m.in", "m.out", "z.29");
        assertThat(tenant.admin().listConsumerGroups()).containsExactly("m.readers");
        assertThat(tenant.admin().describeConsumerGroup("m.readers").lag()).isZero();
        assertThat(tenant.admin().trimStream("m.in", Start.latest())).hasSize(3);
        assertRefused(() -> tenant.admin().describeStream("a.0"), "any permission on the stream 'a.0'");
        assertRefused(() -> tenant.admin().describeStream("a.absent"), "any permission on the stream 'a.absent'");
        assertRefused(() -> tenant.admin().trimStream("z.29", Start.latest()), "permission admin on the stream 'z.29'");
        assertRefused(
                () -> tenant.consumer().streams("m.in").consumerGroup("others").build(),
                "read on the consumer group 'others'");
        assertRefused(() -> tenant.admin().users().list(), "admin on the cluster");
    }

    @Test
    void whoeverMayCreateAndWriteAStreamMaySealItAndChangeNothingElse() {
        cluster.addUser("uploader", "up.", Permission.CREATE, Permission.WRITE);
        Admin own = cluster.connect("uploader").admin();
        own.createStream("up.s");

        assertRefused(() -> own.alterStream("up.s", config -> config.withStreamlets(2)), "permission admin");
        assertThat(own.sealStream("up.s")).hasSize(1);
    }

    @Test
    void aRefusedRecordFailsAloneAmongThoseSentWithIt() {
        cluster.addUser("mixed", "mixed.", Permission.READ);
        users().grant("mixed", Resource.stream("mixed.open"), Permission.WRITE);
        admin().createStreams(
                        List.of("mixed.open", "mixed.shut"),
                        StreamConfig.defaults().withStreamlets(6));
        Producer producer = cluster.connect("mixed")
                .producer()
                .linger(Duration.ofMillis(20))
                .build();
        Map<String, List<CompletableFuture<Position>>> sent = new HashMap<>();
        for (int i = 0; i < 60; i++) {
            String stream = List.of("mixed.open", "mixed.shut", "unseen").get(i % 3);
            sent.computeIfAbsent(stream, key -> new ArrayList<>())
                    .add(producer.send(stream, new byte[] {(byte) i}, VALUE));
        }

        assertThat(sent.get("mixed.open")).extracting(CompletableFuture::join).doesNotHaveDuplicates();
        sent.get("mixed.shut").forEach(record -> assertRefused(record::join, "write on the stream 'mixed.shut'"));
        sent.get("unseen").forEach(record -> assertRefused(record::join, "any permission on the stream 'unseen'"));
        assertThat(admin().findPositions("mixed.shut", Start.latest())).allMatch(end -> end.offset() == 0);
    }

    @Test
    void aRevocationReachesOpenConnectionsAndSoDoesAGrant() {
        cluster.addUser("fickle", "fickle.", Permission.READ, Permission.WRITE);
        admin().createStream("fickle.s");
        Braid braid = cluster.connect("fickle");
        Producer producer = braid.producer().build();
        Consumer consumer =
                braid.consumer().streams("fickle.s").from(Start.earliest()).build();
        producer.send("fickle.s", VALUE).join();
        await().until(() -> !consumer.poll(Duration.ofMillis(50)).isEmpty());

        assertThat(users().revoke("fickle", Resource.streams("fickle."), Permission.READ))
                .isTrue();
        producer.send("fickle.s", VALUE).join();
        assertRefused(() -> consumer.poll(Duration.ofMinutes(1)), "read on the stream 'fickle.s'");

        users().revoke("fickle", Resource.streams("fickle."), Permission.WRITE);
        assertRefused(producer.send("fickle.s", VALUE)::join, "any permission on the stream");
        users().grant("fickle", Resource.stream("fickle.s"), Permission.WRITE);
        assertThat(producer.send("fickle.s", VALUE).join().offset()).isEqualTo(2);
    }

    @Test
    void aNewPasswordOrADeletionEndsTheOldLogin() {
        for (String user : List.of("changed", "deleted")) {
            cluster.addUser(user, "login.", Permission.CREATE, Permission.WRITE);
            Producer producer = cluster.connect(user)
                    .producer()
                    .createMissingStreams(StreamConfig.defaults())
                    .build();
            producer.send("login.s", VALUE).join();
            if (user.equals("changed")) {
                users().setPassword(user, "another password");
            } else {
                users().delete(user);
            }
            assertThatThrownBy(producer.send("login.s", VALUE)::join).hasMessageContaining("the password is wrong");
        }
        Security renewed =
                cluster.tls().withUser("changed", "another password").withMechanism(Security.Mechanism.SCRAM_SHA_512);
        try (Braid braid = Braid.connect(cluster.address(1), renewed)) {
            assertThat(braid.admin().listStreams()).hasSize(1);
        }
    }

    @Test
    void usersAreListedWithWhatTheyHaveAndSurviveARestart() {
        cluster.addUser("kept", "");
        users().grant("kept", Resource.cluster(), Permission.READ);
        users().setWriteQuota("kept", OptionalLong.of(1 << 20));
        assertThatThrownBy(() -> users().create("kept", SecureCluster.PASSWORD)).hasMessageContaining("exists already");
        assertThatThrownBy(() -> users().delete("absent")).hasMessageContaining("no user 'absent'");
        assertThatThrownBy(() -> users().grant("kept", Resource.cluster(), Permission.WRITE))
                .hasMessageContaining("read and admin");
        assertThat(users().revoke("kept", Resource.cluster(), Permission.ADMIN)).isFalse();

        cluster.restart();

        assertThat(users().list()).contains(users().describe("kept"));
        assertThat(users().describe("kept").permissions())
                .isEqualTo(Map.of(Resource.cluster(), Set.of(Permission.READ)));
        assertThat(users().describe("kept").writeQuota()).hasValue(1 << 20);
        assertThat(cluster.connect("kept").admin().clusterStatus().nodes()).hasSize(3);
    }

    @Test
    void noFileOfANodeHasAPassword() throws IOException {
        cluster.addUser("hashed", "");
        try (Stream<Path> files = Files.walk(cluster.folder.resolve("node-0").resolve("coordinator"))) {
            StringBuilder all = new StringBuilder();
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
            }
            assertThat(all.indexOf("hashed")).isPositive();
            assertThat(all.indexOf(SecureCluster.PASSWORD)).isNegative();
        }
    }

    private static void assertRefused(ThrowableAssert.ThrowingCallable call, String phrase) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown instanceof CompletionException ? thrown.getCause() : thrown)
                .hasMessageContaining(phrase)
                .isInstanceOfSatisfying(
                        BraidException.class,
                        e -> assertThat(e.reason()).isEqualTo(BraidException.Reason.NOT_PERMITTED));
    }

    private static Admin admin() {
        return cluster.admin().admin();
    }

    private static Users users() {
        return admin().users();
    }
}
