package io.braid.internal.coordinator;

import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.ProducerRow;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.TopicTraits;
import io.braid.internal.protocol.message.Verifier;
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
                logs.stream().flatMap(log -> log.segments().stream()).toList();
        if (!logs.isEmpty() && random.nextInt(5) == 0) {
            return RandomTransactions.next(random, state, anyOf(logs));
        }
        if (random.nextInt(40) == 0) {
            return aboutUsers();
        }
        return switch (random.nextInt(logs.isEmpty() ? 2 : segments.isEmpty() ? 5 : 8)) {
            case 0 -> aboutNodes();
            case 1 -> aboutStreams();
            case 2, 3 -> about(anyOf(logs));
            case 4 -> aboutLanes(logs);
            case 5 -> aboutDrafts(anyOf(segments));
            default -> about(anyOf(segments));
        };
    }

    private Command aboutNodes() {
        return switch (random.nextInt(11)) {
            case 8, 9, 10 -> {
                int nodeId = random.nextInt(NODES + 2);
                yield new Command.Drain(
                        new ChangeNode(nodeId, anyOf(List.of(ChangeNode.Action.values()))), nodeId == 0);
            }
            case 0 -> new Command.MarkDown(anyRun());
            case 1 -> new Command.MarkLeaving(anyRun());
            case 2, 3 ->
                new Command.Report(
                        anyRun(),
                        rarely(),
                        random.longs(3, 0, state.counters.lastSegmentId + 1).toArray(),
                        rarely());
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

    private Command aboutUsers() {
        byte[] key = {(byte) random.nextInt()};
        Account account = new Account(
                "u" + random.nextInt(3),
                rarely() ? List.of() : List.of(new Verifier(Scram.SHA_256, key, Scram.ITERATIONS, key, key)),
                List.of(new Grant(Grant.Kind.STREAM, "s" + random.nextInt(3), rarely(), Grant.Action.READ)),
                0,
                0);
        return new Command.SetUser(
                new ChangeUser(random.nextInt(1, 30), state.accounts.version() - random.nextInt(2), account, rarely()));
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
        int replicas = random.nextInt(2, 4);
        StreamSpec spec = new StreamSpec(
                random.nextInt(2, 6),
                1,
                replicas,
                Durability.FSYNC,
                random.nextInt(3),
                1000,
                1 + replicas / 3,
                rarely() ? 5 : 0,
                0,
                TopicTraits.NONE);
        int places = names.size() * (spec.virtualLogs() == 0 ? spec.lanes() : spec.virtualLogs());
        return new Command.AddStreams(
                new CreateStreams(random.nextInt(30), names, spec, rarely()),
                random.ints(places, 0, NODES).toArray(),
                random.ints(spec.virtualLogs() == 0 ? places : 0, 0, 2).toArray());
    }

    private Command aboutLanes(List<Log> logs) {
        List<PlacedStream> streams = List.copyOf(state.streams.byName().values());
        if (streams.isEmpty()) {
            return aboutStreams();
        }
        PlacedStream stream = anyOf(streams);
        int index = random.nextInt(stream.spec.lanes());
        long laneId = LaneId.of(stream.id, index);
        Log log = state.logs.get(stream.logOf(index));
        int kind = random.nextInt(5);
        if (kind == 0) {
            AlterStream request = new AlterStream(
                    stream.name,
                    stream.id,
                    stream.spec.lanes() + random.nextInt(-1, 3),
                    -1,
                    random.nextInt(3),
                    rarely());
            return new Command.Alter(request, someNodes(2), random.ints(2, 0, 2).toArray());
        } else if (kind == 1 && !stream.spans().isEmpty()) {
            Span span = anyOf(stream.spans());
            long[] laneIds = {span.laneId()};
            return new Command.RemoveSpans(new DropSpans(
                    span.log.id,
                    span.log.epoch,
                    laneIds,
                    rarely() ? laneIds : new long[0],
                    span.log.lanes.version - random.nextInt(2)));
        }
        List<Log> fit =
                logs.stream().filter(other -> other.slot.tradesWith(log.slot)).toList();
        ProducerRow producer = new ProducerRow(laneId, 1, 2, 3, new long[] {0, 4}, 0);
        LaneHandover handover =
                new LaneHandover(laneId, state.counters.lastLanesVersion, 5, 6, 7, List.of(producer), false);
        return new Command.Release(new ReleaseLanes(
                log.id,
                log.epoch,
                log.releaseSequence + (rarely() ? 0 : 1),
                anyOf(fit.isEmpty() ? logs : fit).id,
                List.of(handover)));
    }

    private Command aboutDrafts(Segment segment) {
        Log log = segment.log();
        long[] segmentIds = {segment.id()};
        if (segment.isRun() && !rarely()) {
            return new Command.DropRuns(segmentIds);
        } else if (log.draft == null) {
            return new Command.AllocateDraft(new NewDraft(log.id, log.epoch), someNodes(log.slot.minReplicas()));
        } else if (segment.isLink() && random.nextBoolean()) {
            return new Command.Swap(new SwapSegments(log.id, log.epoch, segmentIds, rarely() ? 0 : log.draft.id(), 5));
        }
        IndexRun run = new IndexRun(log.draft.link().sealedAt(5), 1, 1, segment.place());
        return new Command.ChangeIndex(new CommitIndex(log.id, log.epoch, List.of(run), segmentIds));
    }

    private Command about(Log log) {
        int epoch = log.epoch - (rarely() ? 1 : 0);
        Slot slot = log.slot.at(random.nextInt(NODES), random.nextInt(3));
        return switch (random.nextInt(8)) {
            case 6 -> new Command.Rehome(log.id, epoch, slot);
            case 7 -> new Command.OpenLog(slot);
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
                        new LogPosition(segment.place(), random.nextInt(3)),
                        new LogPosition(log.chain.isEmpty() ? 0 : log.chain.lastKey(), random.nextInt(9)),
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
