package io.braid.internal.protocol.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.access.Permits;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Socket;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DoorTest {
    private static final int MIB = 1 << 20;
    private static final int CONNECTIONS = 16;

    private final Simulator simulator = new Simulator(1);
    private final SimLoop loop = simulator.newProcess("server").newLoop();
    private final AtomicInteger clients = new AtomicInteger();
    private final Door door = new Door(loop, new DoorLimits(2 * MIB, 2 * MIB, 16 * MIB, CONNECTIONS), clients, null);

    @Test
    void aStrangerHasTenSecondsToGreetAndAClientMayIdleForEver() {
        Caller stranger = new Caller();
        Caller client = client();
        pass(9);
        assertThat(stranger.ending).isNull();
        pass(2);
        assertThat(stranger.ending).contains("within 10 s");
        pass(600);
        assertThat(client.ending).isNull();
    }

    @Test
    void aStrangersFramesAreSmall() {
        Caller stranger = new Caller().sendFrame(Limits.MAX_GREETING_BYTES);
        assertThat(stranger.admitted).hasSize(1);
        assertThat(stranger.begin(Limits.MAX_GREETING_BYTES + 1, 0).ending).contains("4 KiB");
        assertThat(client().sendFrame(Limits.MAX_GREETING_BYTES + 1).admitted).hasSize(1);
    }

    @Test
    void theOldestStrangerMakesRoomForANewOne() {
        Caller client = client();
        List<Caller> strangers = Stream.generate(Caller::new).limit(1025).toList();
        assertThat(strangers.get(0).ending).contains("Too many callers");
        assertThat(strangers.subList(1, 1025)).allMatch(caller -> caller.ending == null);
        assertThat(client.ending).isNull();
        assertThat(strangers.get(1024).intake.welcome(User.ANYONE)).isNull();
    }

    @Test
    void theNodeTakesSoManyClientsAndOneUserHalfOfThem() {
        User user = new User("ann", Permits.NONE);
        List<Caller> own =
                Stream.generate(() -> client(user)).limit(CONNECTIONS / 2).toList();
        assertThat(new Caller().intake.welcome(user).message()).contains("'ann' has half");

        for (int i = 0; i < CONNECTIONS / 2; i++) {
            client();
        }
        assertThat(new Caller().intake.welcome(User.ANYONE).message()).contains("max-connections");

        own.get(0).intake.close();
        client(user);
        assertThat(clients).hasValue(CONNECTIONS);
    }

    @Test
    void aFrameHasAMinuteToArriveHoweverItTrickles() {
        Caller caller = client().begin(MIB, 20_000);
        for (int i = 0; i < 59; i++) {
            pass(1);
            caller.send(1);
        }
        assertThat(caller.ending).isNull();
        pass(3);
        assertThat(caller.ending).contains("within 60 s");
        assertThat(door.requestBytes()).isZero();
    }

    @Test
    void aStatedLengthReservesNothingUntilSomeOfTheFrameHasCome() {
        Caller caller = client().begin(30 * MIB, 100);
        assertThat(door.requestBytes()).isZero();
        assertThat(caller.intake.unreservedBytes()).isLessThan(1000);

        caller.send(20_000);
        assertThat(door.requestBytes()).isEqualTo(30 * MIB);
    }

    @Test
    void aHugeFrameThatStopsShortHoldsUpOnlyOtherHugeOnesAndIsDroppedForThem() {
        Caller stalled = client().begin(30 * MIB, 20_000);
        assertThat(client().sendFrame(100).admitted).containsExactly(true);
        assertThat(client().begin(MIB, 20_000).reading).isTrue();

        Caller next = client().begin(30 * MIB, 20_000);
        assertThat(next.reading).isFalse();
        simulator.runUntil("the stalled one is dropped", () -> stalled.ending != null);
        assertThat(stalled.ending).contains("too slowly");
        assertThat(next.reading).isTrue();
    }

    @Test
    void framesThatStopShortDoNotHoldUpAClientThatHasSentSuchFramesBefore() {
        Caller producer = client().sendFrame(MIB);
        for (int i = 0; i < 10; i++) {
            client().begin(MIB, 20_000);
        }
        assertThat(producer.begin(MIB, 100).reading).isTrue();
        assertThat(producer.send(MIB - 100).admitted).containsExactly(true, true);
    }

    @Test
    void aSpentBudgetHoldsBackLargeFramesOfEveryKindWithoutCountingTheTime() {
        Caller producer = client();
        producer.intake.hold(2 * MIB);
        List<Caller> held = List.of(client().begin(MIB, 20_000), client().begin(30 * MIB, 20_000));
        pass(100);
        assertThat(held).allMatch(caller -> !caller.reading && caller.ending == null);

        producer.intake.hold(-2 * MIB);
        assertThat(held).allMatch(caller -> caller.reading);
    }

    @Test
    void thoseWhoLagMostAreDroppedWhenOthersNeedTheMemory() {
        Caller slow = client().answer(4 * MIB);
        Caller most = client().answer(3 * MIB);
        Caller least = client().answer(MIB);
        for (int i = 0; i < 30; i++) {
            slow.take(100_000);
            simulator.runFor(Duration.ofMillis(Door.ROUND_MILLIS));
        }
        assertThat(most.ending).contains("too slow in reading");
        assertThat(slow.ending).isNull();
        assertThat(least.ending).isNull();

        pass(50);
        assertThat(least.ending).contains("read nothing");
    }

    @Test
    void oneLargeAnswerIsToleratedButAPileOfThemIsNot() {
        Caller lister = client().answer(40 * MIB);
        assertThat(lister.ending).isNull();
        lister.take(40 * MIB);

        Caller modest = client().answer(MIB);
        Caller greedy = client();
        for (int i = 0; i < 20; i++) {
            greedy.answer(MIB);
        }
        assertThat(greedy.ending).contains("pin more memory");
        assertThat(modest.ending).isNull();
        assertThat(lister.ending).isNull();
    }

    @Test
    void aQuotaPausesReadingUntilTheBytesArePaidFor() {
        User user = new User("ann", Permits.NONE).follow(new Account("ann", List.of(), List.of(), MIB, 0), false);
        Caller caller = client(user);
        caller.intake.charge(user.writes(), 4 * MIB);
        caller.intake.regulate();
        pass(2);
        assertThat(caller.reading).isFalse();
        pass(2);
        assertThat(caller.reading).isTrue();
        assertThat(caller.intake.overdraft(user.writes())).isNull();

        client(user).intake.charge(user.writes(), 40 * MIB);
        assertThat(caller.intake.overdraft(user.writes()).message()).contains("far over its quota");
    }

    private void pass(int seconds) {
        simulator.runFor(Duration.ofSeconds(seconds));
    }

    private Caller client() {
        return client(User.ANYONE);
    }

    private Caller client(User user) {
        Caller caller = new Caller();
        assertThat(caller.intake.welcome(user)).isNull();
        return caller;
    }

    /** Both sides of an intake. Its answers leave only when the test says so. */
    private final class Caller implements Socket, Intake.Receiver {
        final Intake intake = new Intake(door, this, this, false);
        final List<Boolean> admitted = new ArrayList<>();
        boolean reading = true;
        String ending;
        private long unsentBytes;
        private long sentBytes;

        Caller begin(int length, int bytes) {
            intake.read(Unpooled.buffer().writeInt(length).writeZero(bytes));
            return this;
        }

        Caller send(int bytes) {
            intake.read(Unpooled.wrappedBuffer(new byte[bytes]));
            return this;
        }

        Caller sendFrame(int length) {
            return begin(length, length);
        }

        Caller answer(int bytes) {
            unsentBytes += bytes;
            intake.regulate();
            return this;
        }

        void take(int bytes) {
            unsentBytes -= bytes;
            sentBytes += bytes;
        }

        @Override
        public void onFrame(ByteBuf frame, boolean hasShare) {
            admitted.add(hasShare);
        }

        @Override
        public boolean hurry() {
            return false;
        }

        @Override
        public boolean isIdle() {
            return false;
        }

        @Override
        public Function<Socket, Socket.Listener> leaveFor(Door target) {
            throw new AssertionError("It was never idle.");
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void hangUp(Failure failure) {
            ending = failure.message();
            intake.close();
        }

        @Override
        public void write(ByteBuf bytes) {
            bytes.release();
        }

        @Override
        public boolean isWritable() {
            return true;
        }

        @Override
        public void setReading(boolean wanted) {
            reading = wanted;
        }

        @Override
        public long unsentBytes() {
            return unsentBytes;
        }

        @Override
        public long sentBytes() {
            return sentBytes;
        }

        @Override
        public void close() {}
    }
}
