package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import java.util.List;
import java.util.stream.Stream;

/** Decides what an operator's acceptance of loss would give up. */
final class LossFinder {
    /** With the runs that each cut names, this many segments fit an entry. The rest take another request. */
    private static final int MAX_SEGMENTS = 10_000;

    private final Logs logs;
    private final Liveness liveness;
    private final Repair repair;

    LossFinder(Logs logs, Liveness liveness, Repair repair) {
        this.logs = logs;
        this.liveness = liveness;
        this.repair = repair;
    }

    /** Throws {@link Refused} while the answer would be incomplete. */
    Command.WriteOff find() {
        if (repair.isExamining()) {
            throw new Refused(ErrorCode.UNAVAILABLE, Repair.EXAMINING + " Try again.");
        }
        List<Command.Cut> cuts = repair.shortSegments().stream()
                .filter(Segment::isLink)
                .flatMap(segment -> Stream.ofNullable(repair.lossOf(segment)))
                .limit(MAX_SEGMENTS)
                .toList();
        List<Command.Abandonment> abandonments = logs.all().stream()
                .flatMap(log -> log.open.values().stream())
                .filter(this::isStuck)
                .map(segment -> new Command.Abandonment(
                        segment.id(), Nodes.ids(Nodes.up(segment.members())), segment.log().epoch))
                .limit(MAX_SEGMENTS)
                .toList();
        return new Command.WriteOff(cuts, abandonments);
    }

    private boolean isStuck(Segment open) {
        int up = Nodes.up(open.members()).size();
        return up < open.members().size() && (up == 0 || !liveness.isServed(open.log()));
    }
}
