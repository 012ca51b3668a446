package io.braid.internal.node.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.Permission;
import io.braid.client.Position;
import io.braid.client.StreamConfig;
import io.braid.client.TransactionalProducer;
import io.braid.internal.node.console.Console;
import io.braid.internal.node.console.OwnClient;
import io.braid.internal.node.http.Porter;
import io.braid.internal.protocol.batch.KeyHash;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.DeleteConsumerGroup;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.LeaveConsumerGroup;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.ListTransactions;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Sends each native request and asks each HTTP route without credentials, without any permission, and with every
 * permission on other names. A new request fails here until it has a sample, and a rule that refuses it.
 */
class EveryRequestTest {
    private static final String OWN = "private";
    private static final List<String> OUTSIDERS = List.of("nobody", "neighbour");
    private static final Set<MessageType> FOR_ANY_USER = Set.of(MessageType.IDENTIFY);

    /** Whoever may write to any stream, or use any consumer group, may send these. */
    private static final Set<MessageType> NAMELESS =
            Set.of(MessageType.NEW_PRODUCER, MessageType.CREATE_CONSUMER_GROUP_HOME, MessageType.LOCATE_CORES);

    private static final Map<MessageType, Request<?>> SAMPLES = new EnumMap<>(MessageType.class);
    private static final Map<String, Caller> CALLERS = new HashMap<>();
    private static SecureCluster cluster;
    private static int logId;
    private static long laneId;
    private static TransactionId transaction;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = new SecureCluster(folder, 1, Map.of("virtual-logs", "1"));
        cluster.addUser("nobody", "");
        cluster.addUser("neighbour", "next-door", Permission.ADMIN);
        Stream.of("nobody", "neighbour", "admin").forEach(user -> CALLERS.put(user, new Caller(cluster, user, false)));
        Braid braid = cluster.admin();
        braid.admin().createStreams(List.of(OWN, "next-door"), StreamConfig.defaults());
        braid.admin().commitPositions(OWN, List.of(new Position(OWN, 0, 0, 0)));
        TransactionalProducer producer = braid.producer().buildTransactional(OWN);
        producer.begin();
        producer.send(OWN, new byte[1]);
        producer.prepare();
        LookupStreams.StreamRoute route = routeOf(OWN);
        logId = route.logIds()[0];
        laneId = LaneId.of(route.stream().streamId(), 0);
        ListTransactions.Listed prepared = ((ListTransactions.Result)
                        CALLERS.get("admin").ask(new ListTransactions("", new TransactionId(0, 0))))
                .transactions()
                .get(0);
        transaction = prepared.transaction();
        int[] homes = routeOf(ConsumerGroupRequest.HOME_STREAM).logIds();
        samples(homes[KeyHash.streamlet(UTF_8.encode(OWN), homes.length)], prepared.serial())
                .forEach(sample -> SAMPLES.put(MessageType.of(sample), sample));
    }

    private static List<Request<?>> samples(int home, long serial) {
        long[] lane = {laneId};
        return List.of(
                new Identify(),
                new CreateStreams(1, List.of(OWN + "-2"), new StreamSpec(1, 1, 1, Durability.FSYNC, 0, 1000, 0)),
                new DeleteStreams(1, List.of(OWN)),
                new ListStreams("", "", 9),
                new LookupStreams(List.of(OWN)),
                new NewProducer(),
                new DescribeCluster(),
                new AcceptLoss(false),
                new AlterStream(OWN, LaneId.streamId(laneId), -1, -1, -1, true),
                new WatchStreams("", 0, false, 0),
                new ChangeNode(0, ChangeNode.Action.DRAIN),
                new Rebalance(),
                new ClaimTransactionalId(OWN, 1, 1000),
                new EndTransaction(transaction, EndTransaction.Action.ABORT, ""),
                new DecidePrepared(serial, false),
                new AbortTransactions("", Long.MAX_VALUE),
                new ListTransactions("", new TransactionId(0, 0)),
                new CreateConsumerGroupHome(),
                new ListLogs(0, 1),
                new ChangeUser(1, Long.MAX_VALUE, new Account("nobody", List.of(), List.of(), 0, 0), true),
                new ListUsers("", 1),
                new Produce(List.of(new Produce.Section(
                        logId, 1, chunk(laneId, Chunk.NO_TRANSACTION).readableBytes()))),
                new Fetch(logId, 1, 0, lane, new long[] {0}, 1000, 0, true),
                new FindOffsets(logId, lane, FindOffsets.LATEST),
                new DescribeLanes(logId, lane),
                new TrimLanes(logId, lane, new long[] {0}),
                new LocateCores(new int[] {logId}),
                new ListGroups(logId, laneId, 0, 1),
                new JoinConsumerGroup(home, OWN, "member", false, 1000),
                new MemberHeartbeat(home, OWN, 1, 1, 1, 0, List.of(), MemberHeartbeat.Changes.NONE, 0),
                new LeaveConsumerGroup(home, OWN, 1),
                new CommitOffsets(
                        home,
                        OWN,
                        CommitOffsets.Kind.SET,
                        CommitOffsets.Committer.NOBODY,
                        CommitOffsets.NO_TRANSACTION,
                        List.of()),
                new DescribeConsumerGroup(home, OWN, -1),
                new ListConsumerGroups(home, ""),
                new DeleteConsumerGroup(home, OWN));
    }

    @AfterAll
    static void stop() {
        CALLERS.values().forEach(Caller::close);
        cluster.close();
    }

    @Test
    void noRequestIsCarriedOutWithoutCredentials() {
        try (Caller stranger = new Caller(cluster, null, false)) {
            for (MessageType type : MessageType.values()) {
                assertThat(stranger.ask(emptyOf(type)))
                        .as(type.name())
                        .asString()
                        .startsWith("NOT_AUTHENTICATED")
                        .contains("needs a user");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(MessageType.class)
    void aRequestNeedsItsPermission(MessageType type) {
        if (type.sender() == MessageType.Sender.NODE) {
            CALLERS.values()
                    .forEach(caller -> assertThat(caller.ask(emptyOf(type)))
                            .isEqualTo(ErrorCode.NOT_PERMITTED.because("Only nodes may send " + type + ".")));
            return;
        }
        assertThat(SAMPLES).as("a new request needs a sample here").containsKey(type);
        for (String user : OUTSIDERS) {
            Object outcome = ask(user, type);
            if (FOR_ANY_USER.contains(type) || (NAMELESS.contains(type) && user.equals("neighbour"))) {
                assertThat(outcome).isInstanceOf(type.responseClass());
            } else if (!outcome.toString().contains("NOT_PERMITTED")) {
                assertThat(listed(outcome)).as(user).doesNotContain(OWN);
                assertThat(listed(ask("admin", type))).contains(OWN);
            }
        }
    }

    @Test
    void noUserCanCallAsANode() {
        for (String user : Arrays.asList("admin", null)) {
            try (Caller impostor = new Caller(cluster, user, true)) {
                assertThat(impostor.ask(new Fence(logId, 99, new long[0])))
                        .asString()
                        .containsAnyOf("Only a holder of the cluster's secret", "It has auth.secret");
            }
        }
    }

    @Test
    void theRaftPortTakesNoVoteWithoutTheSecret() throws Exception {
        Address raft = Address.parse(cluster.raft());
        try (java.net.Socket socket = cluster.sslContext().getSocketFactory().createSocket(raft.host(), raft.port())) {
            socket.getOutputStream().write(new byte[] {'B', 'R', 'F', 1, 2, 0, 0, 0, 0});
            assertThat(new String(socket.getInputStream().readNBytes(60), UTF_8))
                    .contains("Only a node with the same auth.secret");
        }
    }

    @Test
    void aChunkCannotJoinAnothersTransactionOrHideInsideAnAllowedOne() {
        Caller neighbour = CALLERS.get("neighbour");
        long ownLane = LaneId.of(routeOf("next-door").stream().streamId(), 0);
        ByteBuf intruder = chunk(ownLane, transaction.number() + 1);
        int bytes = intruder.readableBytes();
        assertThat(neighbour.ask(new Produce(List.of(new Produce.Section(logId, 1, bytes))), intruder))
                .asString()
                .contains("lacks the permission write on the transaction's id");

        ByteBuf nested = Unpooled.buffer().writeBytes(chunk(ownLane, 0)).writeBytes(chunk(laneId, 0));
        Entry.setHeader(nested, 0, Entry.CHUNK, Chunk.ENVELOPE_BYTES, 2 * bytes);
        Produce.Section half = new Produce.Section(logId, 1, bytes);
        assertThat(neighbour.ask(new Produce(List.of(half, half)), nested))
                .asString()
                .startsWith("CORRUPT_CHUNK");
    }

    @Test
    void everyRouteButTheProbesNeedsAUserAndShowsOnlyWhatThatMaySee() throws Exception {
        Set<String> paths = new TreeSet<>(Porter.OPEN_PATHS);
        try (OwnClient unused = new OwnClient(Address.parse(cluster.address(0)), Credentials.NONE);
                Console console = new Console("unused", unused)) {
            paths.addAll(console.routes().keySet());
        }
        paths.add("/metrics");
        Map<String, String> queries = Map.of(
                "/api/stream", "?name=" + OWN, "/api/records", "?stream=" + OWN, "/api/consumer-group", "?name=" + OWN);
        HttpClient http = HttpClient.newBuilder()
                .sslContext(cluster.sslContext())
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        for (String path : paths) {
            String target = path + queries.getOrDefault(path, "");
            assertThat(get(http, target, null).statusCode())
                    .as(path)
                    .isEqualTo(Porter.OPEN_PATHS.contains(path) ? 200 : 401);
            assertThat(get(http, target, "admin").statusCode()).as(path).isEqualTo(200);
            for (String user : path.matches("/api/.*|/metrics") ? OUTSIDERS : List.<String>of()) {
                HttpResponse<String> response = get(http, target, user);
                if (Set.of("/api/streams", "/api/consumer-groups").contains(path)) {
                    assertThat(get(http, target, "admin").body()).contains(OWN);
                    assertThat(response.body()).contains("\"next\"").doesNotContain(OWN);
                } else {
                    assertThat(response.statusCode())
                            .as("%s for %s: %s", path, user, response.body())
                            .isEqualTo(403);
                }
            }
        }
        assertThat(get(http, "/api/records?stream=next-door", "neighbour").statusCode())
                .isEqualTo(200);
        assertThat(get(http, "/", "no-such-user").statusCode()).isEqualTo(401);
    }

    private static HttpResponse<String> get(HttpClient http, String target, String user) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("https://" + cluster.http() + target));
        if (user != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString((user + ":" + SecureCluster.PASSWORD).getBytes(UTF_8)));
        }
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The names in a listing. Any other answer is one that should have been a refusal. */
    private static List<String> listed(Object outcome) {
        if (outcome instanceof ListStreams.Result page) {
            return page.streams().stream().map(StreamEntry::name).toList();
        } else if (outcome instanceof WatchStreams.Result page) {
            return page.streams().stream().map(StreamEntry::name).toList();
        } else if (outcome instanceof LookupStreams.Result found) {
            return found.streams().stream().map(route -> route.stream().name()).toList();
        } else if (outcome instanceof ListTransactions.Result page) {
            return page.transactions().stream()
                    .map(ListTransactions.Listed::transactionalId)
                    .toList();
        }
        assertThat(outcome).isInstanceOf(ListConsumerGroups.Result.class);
        return ((ListConsumerGroups.Result) outcome).names();
    }

    private static Object ask(String user, MessageType type) {
        return CALLERS.get(user)
                .ask(
                        SAMPLES.get(type),
                        type == MessageType.PRODUCE ? chunk(laneId, Chunk.NO_TRANSACTION) : Unpooled.EMPTY_BUFFER);
    }

    private static Request<?> emptyOf(MessageType type) {
        return Wire.read(Unpooled.copyInt(0), type.requestClass());
    }

    private static LookupStreams.StreamRoute routeOf(String stream) {
        return ((LookupStreams.Result) CALLERS.get("admin").ask(new LookupStreams(List.of(stream))))
                .streams()
                .get(0);
    }

    /** It has no records, but is refused before anyone looks. */
    private static ByteBuf chunk(long lane, long number) {
        ByteBuf chunk = Unpooled.buffer().writeZero(Chunk.MIN_BYTES);
        Chunk.address(chunk, 0, Chunk.MIN_BYTES, lane, 0, number);
        return chunk.setLong(Chunk.ENVELOPE_BYTES + Batch.PRODUCER_ID, transaction.producerId());
    }
}
