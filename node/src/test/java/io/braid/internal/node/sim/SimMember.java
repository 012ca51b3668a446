package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.DataLostException;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.RecordView;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.member.BraidMember;
import io.braid.internal.client.member.MemberBuilder;
import io.braid.internal.client.producer.BraidTransactionalProducer;
import io.braid.internal.node.sim.SimConsumerGroup.Mode;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The production member in a process of its own. With transactions it copies what it reads. */
final class SimMember implements ConsumerGroupMember.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(SimMember.class);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final SimConsumerGroup group;
    private final Simulator simulator;
    private final Random random;
    private final String name;
    private final SimProcess process;
    private final SimLoop loop;

    /** Where the lanes go on of which it has had records since its last commit. */
    private final Map<StreamLane, Position> uncommitted = new HashMap<>();

    private BraidMember member;
    private BraidTransactionalProducer producer;
    private boolean inTransaction;
    private long stalledUntilNanos;
    private boolean leaving;

    SimMember(SimConsumerGroup group, int number) {
        this.group = group;
        this.simulator = group.cluster.simulator;
        this.random = simulator.random();
        this.name = "member" + number;
        this.process = simulator.newProcess(name);
        this.loop = process.newLoop();
        this.stalledUntilNanos = simulator.nanoTime();
        then(BraidClient.connectAsync(loop, loop, group.cluster.servers(), PATIENCE), this::start);
    }

    void kill() {
        LOG.info("{} is killed.", name);
        process.kill();
    }

    void leave() {
        leaving = true;
    }

    void pause(long nanos) {
        LOG.info("{} is paused for {} ns.", name, nanos);
        process.pause();
        simulator.after(nanos, process::resume);
    }

    /** Its heartbeats go on, but not its polls. */
    void stall(long nanos) {
        stalledUntilNanos = simulator.nanoTime() + nanos;
    }

    /** From one node, so that it may still fetch from the others. */
    void cutOff(long nanos) {
        String host = group.cluster
                .nodes
                .get(random.nextInt(group.cluster.nodes.size()))
                .host();
        simulator.network().block(name, host);
        simulator.after(nanos, () -> simulator.network().unblock(name, host));
    }

    @Override
    public void onAssigned(ConsumerGroupMember self, List<StreamLane> lanes) {
        LOG.info(
                "{} gets {}.",
                name,
                lanes.stream().map(lane -> lane.at(self.position(lane))).toList());
        lanes.forEach(lane -> group.onAssigned(this, lane.at(self.position(lane))));
    }

    @Override
    public void onRevoked(ConsumerGroupMember self, List<StreamLane> lanes) {
        onLost(self, lanes);
    }

    @Override
    public void onLost(ConsumerGroupMember self, List<StreamLane> lanes) {
        LOG.info("{} gives up {}.", name, lanes);
        lanes.forEach(uncommitted::remove);
    }

    private void start(BraidClient client) {
        MemberBuilder builder = (random.nextBoolean()
                        ? client.consumer().streams(group.inputs)
                        : client.consumer().pattern(Pattern.compile("g[0-9]+")))
                .timeout(PATIENCE)
                .consumerGroup(SimConsumerGroup.NAME)
                .memberName(name)
                .sessionTimeout(Duration.ofMillis(500L << random.nextInt(5)))
                .maxPollInterval(Duration.ofSeconds(random.nextInt(1, 6)))
                .autoCommit(Duration.ofMillis(20L << random.nextInt(6)));
        switch (group.mode) {
            case AUTOMATIC -> builder.listener(this);
            case SHARED -> builder.shared();
            default -> builder.listener(this).manualCommit();
        }
        then(builder.buildAsync(), built -> {
            member = built;
            if (group.mode != Mode.TRANSACTIONAL) {
                poll();
                return;
            }
            then(
                    client.producer()
                            .chunkBytes(2048)
                            .deliveryTimeout(PATIENCE)
                            .buildTransactionalAsync(name, Duration.ofSeconds(5)),
                    made -> {
                        producer = made;
                        poll();
                    });
        });
    }

    private void poll() {
        if (leaving) {
            then(member.closeAsync(), closed -> kill());
        } else if (simulator.nanoTime() - stalledUntilNanos < 0) {
            pollLater();
        } else {
            try {
                member.poll(Duration.ZERO, random.nextInt(1, 100), this::process);
            } catch (DataLostException gap) {
                group.onGap(gap);
            }
            if (inTransaction && random.nextInt(3) == 0) {
                endTransaction();
            } else if (group.mode == Mode.MANUAL && random.nextInt(3) == 0) {
                commit();
            } else {
                pollLater();
            }
        }
    }

    private void pollLater() {
        loop.schedule(random.nextInt(60_000_000), this::poll);
    }

    private void process(RecordView view) {
        StreamRecord record = view.toRecord();
        Position position = record.position();
        group.onProcessed(this, position);
        uncommitted.put(position.streamLane(), position.streamLane().at(position.offset() + 1));
        if (producer != null) {
            if (!inTransaction) {
                producer.begin();
                inTransaction = true;
            }
            assertThat(producer.trySend(SimConsumerGroup.OUTPUT, OutgoingRecord.of(record.value())))
                    .isPresent();
        }
    }

    private void commit() {
        boolean replaced = isReplaced();
        Futures.then(loop, member.commitAsync(), done -> onCommitted(replaced), failure -> {
            assertThat(failure.reason()).isEqualTo(Reason.FENCED);
            pollLater();
        });
    }

    private void endTransaction() {
        inTransaction = false;
        boolean replaced = isReplaced();
        Futures.then(
                loop,
                producer.includePositionsAsync(member),
                included -> {
                    if (random.nextInt(8) == 0) {
                        abort();
                    } else {
                        Futures.then(loop, producer.commitAsync(), serial -> onCommitted(replaced), this::abortAfter);
                    }
                },
                this::abortAfter);
    }

    private void abortAfter(BraidException failure) {
        assertThat(failure.reason()).as(failure.getMessage()).isIn(Reason.FENCED, Reason.TRANSACTION_ABORTED);
        abort();
    }

    private void abort() {
        then(
                producer.abortAsync(),
                aborted -> then(member.rewindAsync(), move -> {
                    move.run();
                    uncommitted.clear();
                    pollLater();
                }));
    }

    private boolean isReplaced() {
        return uncommitted.keySet().stream().anyMatch(lane -> !group.isOwner(this, lane));
    }

    private void onCommitted(boolean replaced) {
        assertThat(replaced)
                .as("%s has committed a lane that is another's", name)
                .isFalse();
        group.onCommitted(uncommitted.values());
        uncommitted.clear();
        pollLater();
    }

    private <T> void then(CompletableFuture<T> future, Consumer<T> onValue) {
        Futures.then(loop, future, onValue, failure -> {
            throw failure;
        });
    }
}
