package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.DataLostException;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.StreamLane;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.protocol.sim.Simulator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A consumer group under a run's faults, on streams of its own, whose members come, stall and die. It fails at a second
 * owner, a lost or overtaken offset, a record that is passed over, or, with transactions, one that is copied twice.
 */
final class SimConsumerGroup {
    enum Mode {
        AUTOMATIC,
        MANUAL,
        SHARED,
        TRANSACTIONAL
    }

    static final String NAME = "workers";
    static final String OUTPUT = "copies";

    final SimCluster cluster;
    final Mode mode;
    final List<String> inputs;
    private final Simulator simulator;
    private final Random random;
    private final BraidClient client;
    private final Producer feeder;
    private final List<CompletableFuture<Position>> fed = new ArrayList<>();
    private final List<SimMember> members = new ArrayList<>();
    private final Map<StreamLane, SimMember> owners = new HashMap<>();
    private final Map<StreamLane, Long> committed = new HashMap<>();
    private final Set<Position> processed = new HashSet<>();
    private int started;
    private boolean stopped;

    /** The inputs and {@link #OUTPUT} must exist. */
    SimConsumerGroup(SimCluster cluster, List<String> inputs, Mode mode) {
        this.inputs = inputs;
        this.cluster = cluster;
        this.simulator = cluster.simulator;
        this.random = simulator.random();
        this.mode = mode;
        this.client = cluster.connectClient();
        this.feeder = client.producer()
                .chunkBytes(2048)
                .deliveryTimeout(Duration.ofMinutes(10))
                .build();
        feed();
        churn();
    }

    static List<String> inputs(int count) {
        return IntStream.range(0, count).mapToObj(i -> "g" + i).toList();
    }

    void stop() {
        stopped = true;
        members.add(new SimMember(this, started++));
    }

    /** Once it has stopped, waits until all is committed. The cluster must be healthy. */
    void settle() {
        Map<StreamLane, Long> ends = new HashMap<>();
        fed.forEach(sent -> ends.merge(
                cluster.await("a record", sent).streamLane(), sent.join().offset() + 1, Math::max));
        simulator.runUntilPolled("the consumer group commits all", () -> hasCommitted(ends));
        assertThat(fed.stream().map(CompletableFuture::join).filter(position -> !processed.contains(position)))
                .as("the records that no member has had")
                .isEmpty();
        committed.putAll(ends);
        members.forEach(SimMember::kill);
    }

    /** Call it after a restart. */
    void audit() {
        assertThat(hasCommitted(committed))
                .as("%s is still committed", committed)
                .isTrue();
        if (mode == Mode.TRANSACTIONAL) {
            BraidConsumer reader =
                    cluster.await("a reader", client.consumer().streams(OUTPUT).buildAsync());
            List<Position> ends = cluster.await("the ends", client.admin().usageAsync(List.of(OUTPUT)))
                    .get(OUTPUT)
                    .endPositions();
            List<Integer> copies = new ArrayList<>();
            simulator.runUntilPolled("the copies are read", () -> {
                try {
                    reader.poll(
                            Duration.ZERO, record -> copies.add(record.value().getInt()));
                } catch (DataLostException gap) {
                    onGap(gap);
                }
                return reader.positions().equals(ends);
            });
            reader.close();
            assertThat(copies.stream().sorted().toList())
                    .isEqualTo(IntStream.range(0, fed.size()).boxed().toList());
        }
    }

    void onAssigned(SimMember member, Position position) {
        owners.put(position.streamLane(), member);
        assertThat(position.offset())
                .as("where %s goes on", position.streamLane())
                .isGreaterThanOrEqualTo(committed.getOrDefault(position.streamLane(), 0L));
        assertThat(position.offset() == 0
                        || processed.contains(position.streamLane().at(position.offset() - 1)))
                .as("some member has had the record before %s", position)
                .isTrue();
    }

    boolean isOwner(SimMember member, StreamLane lane) {
        return mode == Mode.SHARED || owners.get(lane) == member;
    }

    void onProcessed(SimMember member, Position position) {
        assertThat(isOwner(member, position.streamLane()))
                .as("%s is read by its one owner", position)
                .isTrue();
        processed.add(position);
    }

    /** A log may doubt its tail although nothing is lost. That excuses no record. */
    void onGap(DataLostException gap) {
        processed.add(gap.lane().at(gap.resumeOffset() - 1));
    }

    void onCommitted(Collection<Position> positions) {
        positions.forEach(position -> committed.merge(position.streamLane(), position.offset(), Math::max));
    }

    private boolean hasCommitted(Map<StreamLane, Long> least) {
        Map<StreamLane, Long> found = readCommitted();
        return least.entrySet().stream().allMatch(lane -> found.getOrDefault(lane.getKey(), 0L) >= lane.getValue());
    }

    private Map<StreamLane, Long> readCommitted() {
        return cluster
                .await(
                        "positions",
                        client.admin()
                                .withTimeout(Duration.ofMinutes(10))
                                .consumerGroups()
                                .committed(NAME))
                .stream()
                .collect(Collectors.toMap(Position::streamLane, Position::offset));
    }

    private void feed() {
        if (!stopped) {
            for (int i = random.nextInt(6); i > 0; i--) {
                byte[] value = ByteBuffer.allocate(4 + random.nextInt(200))
                        .putInt(fed.size())
                        .array();
                feeder.trySend(
                                inputs.get(random.nextInt(inputs.size())),
                                OutgoingRecord.of(value).withKey(value))
                        .ifPresent(fed::add);
            }
            simulator.after(random.nextInt(100_000_000), this::feed);
        }
    }

    private void churn() {
        if (stopped) {
            return;
        }
        if (members.size() <= random.nextInt(1, 4)) {
            members.add(new SimMember(this, started++));
        } else {
            SimMember member = members.get(random.nextInt(members.size()));
            long nanos = random.nextLong(100_000_000L << random.nextInt(7));
            switch (random.nextInt(5)) {
                case 0 -> member.pause(nanos);
                case 1 -> member.stall(nanos);
                case 2 -> member.cutOff(nanos);
                case 3 -> members.remove(members.indexOf(member)).kill();
                default -> members.remove(members.indexOf(member)).leave();
            }
        }
        simulator.after(random.nextLong(100_000_000L << random.nextInt(5)), this::churn);
    }
}
