package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.Register;

/** Everything that the voters replicate. Only commands change it, and equal commands give equal states. */
final class ClusterState {
    final Counters counters;
    final Nodes nodes = new Nodes();
    final Logs logs;
    final Segments segments;
    final Streams streams;
    final RecentRequests recentRequests = new RecentRequests();

    ClusterState() {
        this(new Counters());
    }

    ClusterState(Counters counters) {
        this.counters = counters;
        this.segments = new Segments(counters, nodes);
        this.logs = new Logs(counters, segments);
        this.streams = new Streams(counters, nodes, logs);
    }

    /** Returns the response to the command's request, or a {@link Failure}. */
    Object apply(Command command) {
        return Refused.outcomeOf(() -> carryOut(command));
    }

    private Object carryOut(Command command) {
        if (command instanceof Command.RegisterNode register) {
            nodes.register(register.request());
            return new Register.Result(register.request().clusterId());
        } else if (command instanceof Command.AllocateProducerId) {
            return new NewProducer.Result(++counters.lastProducerId);
        } else if (command instanceof Command.AddStreams add) {
            return recentRequests.once(RecentRequests.Key.of(add.request()), () -> streams.add(add));
        } else if (command instanceof Command.RemoveStreams remove) {
            DeleteStreams request = remove.request();
            return recentRequests.once(RecentRequests.Key.of(request), () -> streams.remove(request.names()));
        } else if (command instanceof Command.Advance advance) {
            AdvanceLog request = advance.request();
            return segments.advance(logs.owned(request.logId(), request.epoch()), advance);
        }
        return logs.commitCheckpoint(((Command.Checkpoint) command).request());
    }
}
