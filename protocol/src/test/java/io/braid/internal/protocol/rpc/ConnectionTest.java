package io.braid.internal.protocol.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.sim.OpenServer;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectionTest {
    private static final Address SERVER = new Address("server", 7400);
    private static final Produce PRODUCE = new Produce(List.of());
    private static final Produce.Result STORED = new Produce.Result(new long[0], List.of());

    private final Simulator simulator = new Simulator(1);
    private final SimLoop client = simulator.newProcess("client").newLoop();
    private final SimLoop server = simulator.newProcess("server").newLoop();
    private final Door door = Door.open(server, 10_000);
    private final RequestBudget budget = door.budget();

    /** Each echoes one request's payload when run. */
    private final List<Runnable> unanswered = new ArrayList<>();

    @BeforeEach
    void listen() {
        Endpoint echo = new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                unanswered.add(() -> reply.to(PRODUCE).ok(STORED, payload));
            }
        };
        simulator.network().listen(server, SERVER, socket -> new ServerConnection(door, socket, new OpenServer(echo)));
    }

    @Test
    void repliesFindTheirCallsInAnyOrderHoweverTheBytesAreSplit() {
        Connection connection = connect(SERVER, true);
        Map<ByteBuf, Outcome<Produce.Result>> calls = new LinkedHashMap<>();
        for (int i = 0; i < 300; i++) {
            byte[] payload = new byte[i == 0 ? 3 << 20 : simulator.random().nextInt(5000)];
            simulator.random().nextBytes(payload);
            calls.put(Unpooled.wrappedBuffer(payload), Outcome.of(connection, PRODUCE, Unpooled.copiedBuffer(payload)));
        }
        simulator.runUntil("all requests", () -> unanswered.size() == 300);
        Collections.shuffle(unanswered, simulator.random());
        unanswered.forEach(Runnable::run);
        calls.forEach((payload, outcome) ->
                assertThat(outcome.in(simulator).payload()).isEqualTo(payload));
    }

    @Test
    void aSilentServerFailsEveryPendingCallAndTheNextCallConnectsAgain() {
        Connection connection = connect(SERVER, false);
        Outcome<Produce.Result> first = Outcome.of(connection, PRODUCE);
        Outcome<Produce.Result> second = Outcome.of(connection, PRODUCE);
        assertThat(first.in(simulator).failure().message()).isEqualTo("server:7400 did not answer within 5000 ms.");
        assertThat(second.failure().error()).isEqualTo(ErrorCode.DISCONNECTED);

        Outcome<Produce.Result> third = Outcome.of(connection, PRODUCE);
        simulator.runUntil("the third request", () -> unanswered.size() == 3);
        unanswered.forEach(Runnable::run);
        assertThat(third.in(simulator).response().refusals()).isEmpty();
    }

    @Test
    void aRefusedConnectionSaysThatNothingWasSent() {
        Failure failure = Outcome.of(connect(new Address("server", 1), false), PRODUCE)
                .in(simulator)
                .failure();
        assertThat(failure).isEqualTo(ErrorCode.UNREACHABLE.because("Cannot connect to server:1: connection refused."));
    }

    @Test
    void aClientMayNotSendWhatOnlyNodesSend() {
        Failure failure = Outcome.of(connect(SERVER, false), new Fence(1, 9, new long[0]))
                .in(simulator)
                .failure();
        assertThat(failure.message()).isEqualTo("Only nodes may send FENCE.");
        assertThat(unanswered).isEmpty();
    }

    @Test
    void aSpentBudgetHoldsBackProducersButNotNodesOrOtherClients() {
        Connection producer = connect(SERVER, false);
        for (int i = 0; i < 10; i++) {
            Outcome.of(producer, PRODUCE, Unpooled.wrappedBuffer(new byte[4000]));
        }
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(unanswered).hasSize(3);
        assertThat(budget.usedBytes()).isEqualTo(12_000);

        Outcome.of(connect(SERVER, true), PRODUCE, Unpooled.wrappedBuffer(new byte[4000]));
        Outcome.of(connect(SERVER, false), PRODUCE);
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(unanswered).hasSize(5);

        unanswered.get(0).run();
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(unanswered).hasSize(6);
    }

    @Test
    void manyNewConnectionsCannotOverdrawTheBudgetWithoutBound() {
        List<Outcome<Produce.Result>> calls = Stream.generate(
                        () -> Outcome.of(connect(SERVER, false), PRODUCE, Unpooled.wrappedBuffer(new byte[4000])))
                .limit(50)
                .toList();
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(budget.usedBytes()).isEqualTo(20_000);
        assertThat(calls)
                .filteredOn(Outcome::isDone)
                .hasSize(45)
                .allMatch(call -> call.failure().retriable());
    }

    @Test
    void aCallerThatNeverFinishesItsFrameIsToldWhyItIsDropped() {
        List<String> endings = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Socket socket = client.connect(SERVER, new Socket.Listener() {
                @Override
                public void onBytes(ByteBuf bytes) {
                    if (bytes.toString(StandardCharsets.US_ASCII).contains("cut off")) {
                        endings.add("told");
                    }
                }

                @Override
                public void onClosed(String reason, boolean connected) {
                    endings.add("closed");
                }
            });
            Frames.writePreamble(socket, client.allocator());
            Hello hello = new Hello(false, "", Hello.ANY_NODE);
            Frames.write(socket, client.allocator(), Frames.CONNECTION_CALL, 0, hello, Unpooled.EMPTY_BUFFER);
            socket.write(Unpooled.buffer().writeInt(1 << 20).writeZero(20_000));
        }
        simulator.runFor(Duration.ofMillis(100));
        assertThat(door.requestBytes()).isEqualTo(1 << 20);

        simulator.runUntil("all are dropped", () -> Collections.frequency(endings, "closed") == 3);
        assertThat(endings).contains("told");
        assertThat(door.requestBytes()).isZero();
    }

    @Test
    void aRequestOverTheFrameLimitFailsAloneWithoutBeingSent() {
        Connection connection = connect(SERVER, false);
        Outcome<Produce.Result> small = Outcome.of(connection, PRODUCE);
        ByteBuf huge = Unpooled.wrappedBuffer(new byte[Limits.MAX_FRAME_BYTES]);
        assertThat(Outcome.of(connection, PRODUCE, huge).in(simulator).failure().message())
                .contains("36 MiB");
        simulator.runUntil("the small request", () -> unanswered.size() == 1);
        assertThat(small.isDone()).isFalse();
    }

    @Test
    void theLinkPassesOverVotersThatAreDownOrDoNotLead() {
        simulator.network().serve(server, new Address("server", 2), new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                reply.fail(ErrorCode.NOT_LEADER.because("Not the leader."));
            }
        });
        List<Connection> others =
                List.of(connect(new Address("server", 1), true), connect(new Address("server", 2), true));
        Failure none =
                Outcome.of(new CoordinatorLink(others), PRODUCE).in(simulator).failure();
        assertThat(none.error()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(none.message()).contains("1 of the 2 can be reached, and it takes 2");

        Outcome.of(new CoordinatorLink(List.of(others.get(0), others.get(1), connect(SERVER, true))), PRODUCE);
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(unanswered).hasSize(1);
    }

    private Connection connect(Address address, boolean fromNode) {
        return new Connection(client, client, address, new Hello(fromNode, "", Hello.ANY_NODE), Duration.ofSeconds(5));
    }
}
