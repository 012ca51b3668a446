package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.SwapSegments;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Allocates drafts, and makes links and index runs of them. */
final class Drafts {
    private static final SwapSegments.Result DONE = new SwapSegments.Result(true);
    private static final SwapSegments.Result NOT_DONE = new SwapSegments.Result(false);

    private final Counters counters;
    private final Nodes nodes;
    private final Logs logs;
    private final Segments segments;

    Drafts(Counters counters, Nodes nodes, Logs logs, Segments segments) {
        this.counters = counters;
        this.nodes = nodes;
        this.logs = logs;
        this.segments = segments;
    }

    NewDraft.Result allocate(Command.AllocateDraft command) {
        Log log = logs.owned(command.request().logId(), command.request().epoch());
        List<Node> backups = Arrays.stream(command.backupIds())
                .filter(nodes::contains)
                .mapToObj(nodes::get)
                .filter(Node::isSoundBackup)
                .toList();
        if (backups.size() < log.slot.minReplicas()) {
            throw new Refused(ErrorCode.UNAVAILABLE, "Log " + log.id + " waits for backups to make full copies on.");
        }
        log.dropDraft();
        Segment draft = Segment.draft(++counters.lastSegmentId, log, backups);
        segments.put(draft);
        return new NewDraft.Result(draft.link(), nodes.addresses());
    }

    SwapSegments.Result swap(SwapSegments request) {
        Log log = logs.owned(request.logId(), request.epoch());
        // Those that are gone are passed over, since this may be a repeat.
        List<Segment> links = Arrays.stream(request.replacedIds())
                .mapToObj(segments::find)
                .filter(Objects::nonNull)
                .toList();
        boolean passed = links.stream().allMatch(log::hasPassed);
        if (request.draftId() == 0) {
            // It is what a failed rewrite has left, perhaps of these very links.
            log.dropDraft();
            if (passed) {
                links.forEach(segments::drop);
            }
            return new SwapSegments.Result(passed);
        }
        Segment draft = draftOf(log, request.draftId());
        if (draft == null) {
            return outcomeOf(log, request.draftId());
        }
        if (!passed || links.size() < request.replacedIds().length || !areNeighbours(log, links)) {
            log.dropDraft();
            return NOT_DONE;
        }
        links.forEach(segments::drop);
        segments.put(draft.asLink(request.length(), links.get(links.size() - 1).place()));
        return DONE;
    }

    SwapSegments.Result commit(CommitIndex request) {
        Log log = logs.owned(request.logId(), request.epoch());
        for (IndexRun run : request.added()) {
            Segment draft = draftOf(log, run.segment().segmentId());
            if (draft == null) {
                return outcomeOf(log, run.segment().segmentId());
            }
            segments.put(draft.asRun(run));
        }
        for (long segmentId : request.droppedIds()) {
            Segment run = log.index.get(segmentId);
            if (run != null) {
                segments.drop(run);
            }
        }
        return DONE;
    }

    Done dropRuns(Command.DropRuns command) {
        for (long segmentId : command.segmentIds()) {
            Segment segment = segments.find(segmentId);
            if (segment != null && segment.isRun() && segment.copies().isEmpty()) {
                segments.drop(segment);
            }
        }
        return Done.DONE;
    }

    /** A draft is dropped as soon as one of its replicas may have lost anything, so one that is there is whole. */
    private static @Nullable Segment draftOf(Log log, long draftId) {
        return log.draft != null && log.draft.id() == draftId ? log.draft : null;
    }

    /** What became of a draft that is one no longer. */
    private SwapSegments.Result outcomeOf(Log log, long draftId) {
        Segment segment = segments.find(draftId);
        return new SwapSegments.Result(segment != null && segment.log().equals(log) && segment.wasDraft());
    }

    private static boolean areNeighbours(Log log, List<Segment> links) {
        for (int i = 1; i < links.size(); i++) {
            if (!Objects.equals(
                    log.chain.higherKey(links.get(i - 1).place()), links.get(i).place())) {
                return false;
            }
        }
        return true;
    }
}
