package io.braid.internal.bench.scale;

import io.braid.client.ConsumerGroupInfo;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A consumer group whose members are killed and replaced at random, while nodes are killed too. */
@Command(name = "group", description = "Kills and adds the members of a consumer group, and nodes, under load.")
public final class Churn implements ScaleRun {
    private static final int MEMBERS = 3;
    private static final int STREAMS = 1000;
    private static final int RECORD_BYTES = 100;
    private static final long SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Each kills a member, and every third a node (default: 12).")
    private int rounds = 12;

    @Option(names = "--seed", paramLabel = "N", description = "For the choice of victims and times (default: 1).")
    private long seed = 1;

    private record Member(Process process, Path events) {}

    private final List<Member> members = new ArrayList<>();
    private final Ownerships ownerships = new Ownerships(STREAMS);
    private int started;

    @Override
    public long neededBytes() {
        Rig.requireRange("--rounds", rounds, 1, 1000, "1 to 1000");
        return 50_000_000L * rounds;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            testbed.braid().admin().createStreams(Rig.names(MemberProcess.PREFIX, STREAMS), Rig.STREAM);
            try (Feed feed = new Feed(testbed.braid(), MemberProcess.PREFIX, STREAMS, RECORD_BYTES)) {
                strike(testbed, group, feed);
                feed.flush();
                testbed.awaitNone("the consumer group to catch up", () -> {
                    ConsumerGroupInfo info = testbed.braid().admin().describeConsumerGroup(MemberProcess.NAME);
                    return Waiting.unless(
                            info.lanes().size() == STREAMS && info.lag() == 0, "Its lag is " + info.lag() + ".");
                });
                while (!members.isEmpty()) {
                    kill(members.remove(0));
                }
                long written = feed.writtenBytes() / RECORD_BYTES;
                rig.note("records", (double) written, "");
                rig.note("lanes assigned", (double) ownerships.assignments(), "");
                rig.note("records read again after a kill", (double) ownerships.repeatedReads(), "");
                rig.atMost("records missed", (double) (written - ownerships.distinctReads()), "", 0);
                rig.atMost("times that a lane had two owners", (double) ownerships.conflicts(), "", 0);
            }
        });
    }

    /** Each node has its turn, so the one that keeps the consumer group has too. */
    private void strike(Testbed testbed, ProcessGroup group, Feed feed) throws IOException, InterruptedException {
        Random random = new Random(seed);
        fillUp(testbed, group);
        for (int round = 0; round < rounds; round++) {
            List<BraidNode> victims = round % 3 == 1
                    ? List.of(testbed.nodes().get(round / 3 % testbed.nodes().size()))
                    : List.of();
            write(feed, random.nextInt(4, 24));
            testbed.kill(victims);
            write(feed, random.nextInt(8));
            kill(members.remove(random.nextInt(MEMBERS)));
            write(feed, random.nextInt(24));
            fillUp(testbed, group);
            testbed.restart(victims);
        }
    }

    private static void write(Feed feed, int sweeps) {
        for (int sweep = 0; sweep < sweeps; sweep++) {
            IntStream.range(0, STREAMS).forEach(stream -> feed.append(stream, 1));
            LockSupport.parkNanos(SWEEP_NANOS);
        }
    }

    private void fillUp(Testbed testbed, ProcessGroup group) throws IOException {
        while (members.size() < MEMBERS) {
            String name = "member-" + started++;
            Path events = Files.createFile(group.dataFolder().resolve(name));
            List<String> command = ProcessGroup.java(
                    List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                    System.getProperty("java.class.path"),
                    MemberProcess.class.getName(),
                    testbed.cluster().addresses(),
                    events.toString());
            members.add(new Member(group.start(name, command), events));
        }
    }

    private void kill(Member member) throws IOException, InterruptedException {
        if (!member.process.isAlive()) {
            throw new IOException("%s has exited by itself; see its log.".formatted(member.events.getFileName()));
        }
        member.process.destroyForcibly().waitFor();
        long killedMicros = MemberProcess.nowMicros();
        ownerships.add(Files.readString(member.events), killedMicros);
    }
}
