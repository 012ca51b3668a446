package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.List;
import java.util.Random;

/** Commands of every kind that mostly suit a state, and are sometimes stale or wrong. */
final class RandomCommands {
    static final int NODES = 4;

    private final Random random;
    private final ClusterState state;

    RandomCommands(Random random, ClusterState state) {
        this.random = random;
        this.state = state;
    }

    Command next() {
        List<Log> logs = List.copyOf(state.logs.all());
        List<Segment> segments =
                logs.stream().flatMap(log -> log.chain.values().stream()).toList();
        return switch (random.nextInt(logs.isEmpty() ? 2 : segments.isEmpty() ? 4 : 6)) {
            case 0 -> aboutNodes();
            case 1 -> aboutStreams();
            case 2, 3 -> about(anyOf(logs));
            default -> about(anyOf(segments));
        };
    }

    private Command aboutNodes() {
        return switch (random.nextInt(8)) {
            case 0 -> new Command.MarkDown(anyRun());
            case 1 -> new Command.MarkLeaving(anyRun());
            case 2, 3 ->
                new Command.Report(
                        anyRun(),
                        rarely(),
                        random.longs(3, 0, state.counters.lastSegmentId + 1).toArray());
            case 4 -> new Command.RetirePoorlySpread(new int[] {1, 2, 4, 7});
            default -> {
                List<Role> roles = rarely() ? List.of(anyOf(List.of(Role.values()))) : Requests.BROKER_AND_BACKUP;
                Register request = Requests.register(
                        random.nextInt(NODES + 2), random.nextInt(3), anyOf(List.of("", "a", "b")), roles, 2);
                yield new Command.RegisterNode(Requests.changed(
                        request,
                        "",
                        rarely() ? "wiped" : request.directoryId(),
                        request.address(),
                        rarely() ? anyOf(List.of(Register.Loss.values())) : Register.Loss.NOTHING));
            }
        };
    }

    private Command aboutStreams() {
        List<String> names = random.ints(random.nextInt(1, 3), 0, 12)
                .distinct()
                .mapToObj(i -> "s" + i)
                .toList();
        int kind = random.nextInt(4);
        if (kind == 0) {
            return new Command.AllocateProducerId();
        } else if (kind == 1) {
            return new Command.RemoveStreams(new DeleteStreams(random.nextInt(30), names));
        }
        int replicas = random.nextInt(1, 4);
        StreamSpec spec = new StreamSpec(
                random.nextInt(2, 6), 1, replicas, Durability.FSYNC, random.nextInt(3), 1000, 1 + replicas / 3);
        int places = names.size() * (spec.virtualLogs() == 0 ? spec.lanes() : spec.virtualLogs());
        return new Command.AddStreams(
                new CreateStreams(random.nextInt(30), names, spec),
                random.ints(places, 0, NODES).toArray(),
                random.ints(spec.virtualLogs() == 0 ? places : 0, 0, 2).toArray());
    }

    private Command about(Log log) {
        int epoch = log.epoch - (rarely() ? 1 : 0);
        return switch (random.nextInt(6)) {
            case 0 -> new Command.RaiseEpoch(log.id, epoch);
            case 1 -> new Command.MoveHome(log.id, epoch);
            default -> {
                Command.Placement placement = new Command.Placement(someNodes(log.slot.replicas()));
                yield new Command.Advance(
                        new AdvanceLog(log.id, epoch, List.of(), 0, 3, new int[0]), List.of(placement, placement));
            }
        };
    }

    private Command about(Segment segment) {
        Log log = segment.log();
        return switch (random.nextInt(10)) {
            case 0 ->
                new Command.Checkpoint(new CommitCheckpoint(
                        log.id,
                        log.epoch,
                        new LogPosition(segment.id(), random.nextInt(3)),
                        new LogPosition(log.chain.lastKey(), random.nextInt(9)),
                        random.nextLong(log.lanes.version + 1)));
            case 1, 2 -> new Command.AddReplica(segment.id(), anyRun());
            case 3, 4 -> new Command.VerifyReplica(segment.id(), anyRun(), segment.length());
            case 5 -> new Command.TrimReplicas(new long[] {segment.id(), segment.id() + 1});
            case 6 -> {
                List<Node> up = Nodes.up(segment.members());
                yield new Command.WriteOff(
                        List.of(new Command.Cut(
                                segment.id(),
                                segment.length(),
                                segment.length() / 2,
                                up.stream().map(Node::run).toList())),
                        List.of(new Command.Abandonment(segment.id(), Nodes.ids(up), log.epoch)));
            }
            default -> {
                AdvanceLog.Seal seal =
                        new AdvanceLog.Seal(segment.id(), random.nextInt(9), someNodes(random.nextInt(4)), rarely());
                yield new Command.Advance(
                        new AdvanceLog(log.id, log.epoch, List.of(seal), 0, 0, new int[0]), List.of());
            }
        };
    }

    private Run anyRun() {
        return rarely() ? new Run(0, 99) : anyOf(List.copyOf(state.nodes.all())).run();
    }

    private int[] someNodes(int count) {
        return random.ints(0, NODES).distinct().limit(count).toArray();
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean rarely() {
        return random.nextInt(7) == 0;
    }
}
