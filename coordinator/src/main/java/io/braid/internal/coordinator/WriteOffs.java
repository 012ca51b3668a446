package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AcceptLoss;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Applies an operator's acceptance of loss. What has come back since the leader decided is spared. */
final class WriteOffs {
    private final Counters counters;
    private final Segments segments;

    WriteOffs(Counters counters, Segments segments) {
        this.counters = counters;
        this.segments = segments;
    }

    /** What one log gives up: for each segment, what it is and what it becomes. */
    private record Change(Segment before, Segment after) {}

    AcceptLoss.Result preview(Command.WriteOff command) {
        return describe(changesByLog(command));
    }

    AcceptLoss.Result apply(Command.WriteOff command) {
        Collection<List<Change>> byLog = changesByLog(command);
        for (List<Change> changes : byLog) {
            Log log = changes.get(0).before().log();
            for (Change change : changes) {
                segments.put(change.after());
                // The cleaner copies no checkpoint.
                if (change.before().isSealed() && !change.before().wasDraft()) {
                    log.loseTail(change.after().place(), change.after().length());
                }
            }
            // What an open segment has lost is for the recovery to find out.
            if (changes.stream().anyMatch(change -> change.before().isSealed())) {
                log.countLoss(counters.lastStreamId);
            }
            log.raiseEpoch();
        }
        return describe(byLog);
    }

    private Collection<List<Change>> changesByLog(Command.WriteOff command) {
        Map<Integer, List<Change>> byLog = new TreeMap<>();
        Consumer<Change> add = change -> byLog.computeIfAbsent(change.before().log().id, logId -> new ArrayList<>())
                .add(change);
        for (Command.Cut cut : command.cuts()) {
            Segment segment = segments.find(cut.segmentId());
            if (segment != null && segment.isLink() && cut.fits(segment)) {
                add.accept(new Change(segment, segment.withLength(cut.keptBytes())));
            }
        }
        for (Command.Abandonment abandonment : command.abandonments()) {
            Segment segment = segments.find(abandonment.segmentId());
            if (segment != null && segment.isLink() && abandonment.fits(segment)) {
                add.accept(new Change(segment, segment.keeping(Nodes.up(segment.members()))));
            }
        }
        return byLog.values();
    }

    private static AcceptLoss.Result describe(Collection<List<Change>> byLog) {
        return new AcceptLoss.Result(byLog.stream().map(WriteOffs::describe).toList());
    }

    private static String describe(List<Change> changes) {
        List<Change> cuts =
                changes.stream().filter(change -> change.before().isSealed()).toList();
        List<String> parts = new ArrayList<>();
        if (!cuts.isEmpty()) {
            long bytes = cuts.stream()
                    .mapToLong(cut -> cut.before().length() - cut.after().length())
                    .sum();
            parts.add(Words.count(bytes, "byte") + " of " + Words.count(cuts.size(), "sealed segment"));
        }
        if (cuts.size() < changes.size()) {
            parts.add("whatever only nodes that are down have of "
                    + Words.count(changes.size() - cuts.size(), "open segment"));
        }
        Log log = changes.get(0).before().log();
        List<String> streams = log.lanes.streamNames();
        return "Log " + log.id + ": " + String.join(", and ", parts) + "."
                + (streams.isEmpty() ? "" : " It holds the " + Words.ids("stream", streams) + ".");
    }
}
