package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The stored form of a {@link ClusterState}: a header, pages of rows, and an end mark. Each row refers only to earlier
 * ones, and equal states give equal bytes.
 */
final class Snapshot {
    private static final int HEADER = 1;
    private static final int NODES = 2;
    private static final int LOGS = 3;
    private static final int SEGMENTS = 4;
    private static final int STREAMS = 5;
    private static final int REMOVALS = 6;
    private static final int REQUESTS = 7;
    private static final int END = 8;
    private static final int SPANS = 9;
    private static final int DECISIONS = 10;
    private static final int TRANSACTORS = 11;
    private static final int TRANSACTIONS = 12;
    private static final int OUTCOMES = 13;
    private static final int ACCOUNT_VERSIONS = 14;
    private static final int ACCOUNTS = 15;
    private static final int[] TAGS = IntStream.rangeClosed(HEADER, ACCOUNTS).toArray();

    record Header(
            Format format,
            long lastProducerId,
            long lastStreamId,
            int lastLogId,
            long lastSegmentId,
            long lastLanesVersion,
            long lastForgottenProducerId,
            long[] producerIdsAtDeletion) {}

    record NodeRow(
            Register registration,
            long watchVersion,
            boolean down,
            boolean leaving,
            boolean diskFailing,
            Register.Result watermarks,
            boolean diskFull,
            long drops,
            boolean draining,
            boolean removed) {
        static NodeRow of(Node node) {
            return new NodeRow(
                    node.registration,
                    node.watchVersion,
                    node.down,
                    node.leaving,
                    node.diskFailing,
                    node.watermarks,
                    node.diskFull,
                    node.drops,
                    node.draining,
                    node.removed);
        }

        Node toNode() {
            Node node = new Node(registration, watchVersion);
            node.down = down;
            node.leaving = leaving;
            node.diskFailing = diskFailing;
            node.watermarks = watermarks;
            node.diskFull = diskFull;
            node.drops = drops;
            node.draining = draining;
            node.removed = removed;
            return node;
        }
    }

    record LogRow(
            int logId,
            Slot slot,
            int epoch,
            LogPosition checkpoint,
            long lanesVersion,
            int brokerId,
            int handedOverBy,
            long retireThrough,
            LogPosition checkpointEnd,
            AdvanceLog.Losses losses,
            long highestArrival,
            int releaseSequence,
            boolean full,
            boolean everRemoved) {
        static LogRow of(Log log) {
            return new LogRow(
                    log.id,
                    log.slot,
                    log.epoch,
                    log.checkpoint,
                    log.lanes.version,
                    log.broker.id(),
                    log.handedOverBy,
                    log.retireThrough,
                    log.checkpointEnd,
                    log.losses,
                    log.highestArrival,
                    log.releaseSequence,
                    log.full,
                    log.lanes.everRemoved);
        }

        Log toLog(Nodes nodes, Segments segments) {
            Log log = new Log(logId, slot, nodes.get(slot.brokerId()), segments);
            log.epoch = epoch;
            log.checkpoint = checkpoint;
            log.lanes.version = lanesVersion;
            log.broker = nodes.get(brokerId);
            log.handedOverBy = handedOverBy;
            log.retireThrough = retireThrough;
            log.checkpointEnd = checkpointEnd;
            log.losses = losses;
            log.highestArrival = highestArrival;
            log.releaseSequence = releaseSequence;
            log.full = full;
            log.lanes.everRemoved = everRemoved;
            return log;
        }
    }

    record SegmentRow(int logId, VirtualSegment segment, int[] verified, int level, long firstPlace) {
        static SegmentRow of(Segment segment) {
            return new SegmentRow(
                    segment.log().id,
                    new VirtualSegment(segment.id(), Nodes.ids(segment.members()), segment.length(), segment.place()),
                    Nodes.ids(segment.verified()),
                    segment.level(),
                    segment.firstPlace());
        }

        Segment toSegment(ClusterState state) {
            return new Segment(
                    segment.segmentId(),
                    state.logs.get(logId),
                    segment.length(),
                    state.nodes.get(segment.replicas()),
                    state.nodes.get(verified),
                    level,
                    firstPlace,
                    segment.place());
        }
    }

    /** {@code sections} counts those before this one. */
    record End(long sections) {}

    private final ClusterState state;

    /** Streams that were created together share one spec, and do so again after a restore. */
    private final Map<StreamSpec, StreamSpec> specs = new HashMap<>();

    private Snapshot(Header header) {
        header.format().requireReadable();
        Counters counters = new Counters();
        counters.lastProducerId = header.lastProducerId();
        counters.lastStreamId = header.lastStreamId();
        counters.lastLogId = header.lastLogId();
        counters.lastSegmentId = header.lastSegmentId();
        counters.lastLanesVersion = header.lastLanesVersion();
        counters.lastForgottenProducerId = header.lastForgottenProducerId();
        counters.producerIdsAtDeletion =
                Arrays.copyOf(header.producerIdsAtDeletion(), counters.producerIdsAtDeletion.length);
        state = new ClusterState(counters);
    }

    static void write(ClusterState state, OutputStream out) throws IOException {
        Counters counters = state.counters;
        Pages.Writer pages = new Pages.Writer(out);
        pages.add(
                HEADER,
                new Header(
                        Format.CURRENT,
                        counters.lastProducerId,
                        counters.lastStreamId,
                        counters.lastLogId,
                        counters.lastSegmentId,
                        counters.lastLanesVersion,
                        counters.lastForgottenProducerId,
                        counters.producerIdsAtDeletion));
        for (Node node : state.nodes.all()) {
            pages.add(NODES, NodeRow.of(node));
        }
        pages.addAll(NODES, state.nodes.removed().stream().map(NodeRow::of).toList());
        for (Log log : state.logs.all()) {
            pages.add(LOGS, LogRow.of(log));
            for (Segment segment : log.segments()) {
                pages.add(SEGMENTS, SegmentRow.of(segment));
            }
            pages.addAll(REMOVALS, log.lanes.removals());
            pages.addAll(DECISIONS, log.decisions.rows());
        }
        // In this order, most of the maps that have the streams are filled at their ends.
        Collection<PlacedStream> streams = state.streams.byVersion(false).values();
        for (PlacedStream stream : streams) {
            pages.add(STREAMS, StreamRow.of(stream));
        }
        for (PlacedStream stream : streams) {
            for (Span span : stream.spans()) {
                pages.add(SPANS, SpanRow.of(span));
            }
        }
        pages.addAll(REQUESTS, state.recentRequests.rows());
        for (Transactor transactor : state.transactors.all()) {
            pages.add(TRANSACTORS, transactor.toRow());
        }
        for (Transaction transaction : state.transactions.undecided().values()) {
            pages.add(TRANSACTIONS, transaction.toRow());
        }
        pages.add(OUTCOMES, state.transactions.toRow());
        pages.add(ACCOUNT_VERSIONS, state.accounts.versions());
        pages.addAll(ACCOUNTS, state.accounts.rows());
        pages.add(END, new End(pages.flush()));
        pages.flush();
    }

    /** Throws {@link MalformedException} when the snapshot is damaged or needs a later release. */
    static ClusterState read(InputStream in) throws IOException {
        Snapshot snapshot = new Snapshot(Wire.read(Sections.only(Pages.read(in, TAGS), HEADER), Header.class));
        for (long sections = 1; ; sections++) {
            for (Sections.Section page : Pages.read(in, TAGS)) {
                if (page.tag() == END) {
                    if (Wire.read(page.body(), End.class).sections() != sections) {
                        throw new MalformedException("a section is missing");
                    }
                    return snapshot.state;
                }
                while (page.body().isReadable()) {
                    snapshot.readFittingRow(page.tag(), page.body());
                }
            }
        }
    }

    /** The state's classes take it for granted that an id names something, and fail in their own ways if not. */
    private void readFittingRow(int tag, ByteBuf page) {
        try {
            readRow(tag, page);
        } catch (MalformedException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new MalformedException("a row with tag " + tag + " does not fit the rows before it (" + e + ")");
        }
    }

    private void readRow(int tag, ByteBuf page) {
        switch (tag) {
            case NODES -> state.nodes.put(Wire.read(page, NodeRow.class).toNode());
            case LOGS -> state.logs.put(Wire.read(page, LogRow.class).toLog(state.nodes, state.segments));
            case SEGMENTS ->
                state.segments.put(Wire.read(page, SegmentRow.class).toSegment(state));
            case STREAMS -> {
                StreamRow row = Wire.read(page, StreamRow.class);
                state.streams.put(row.toStream(specs.computeIfAbsent(row.spec(), Function.identity())));
            }
            case SPANS -> state.streams.append(Wire.read(page, SpanRow.class).toSpan(state));
            case REMOVALS -> {
                LaneChanges.Removal row = Wire.read(page, LaneChanges.Removal.class);
                state.logs.get(row.logId()).lanes.remember(row);
            }
            case REQUESTS -> state.recentRequests.put(Wire.read(page, RecentRequests.Row.class));
            case DECISIONS -> {
                LogDecisions.Row row = Wire.read(page, LogDecisions.Row.class);
                state.logs.get(row.logId()).decisions.add(row);
            }
            case TRANSACTORS -> state.transactors.add(new Transactor(Wire.read(page, Transactor.Row.class)));
            case TRANSACTIONS -> {
                Transaction transaction = state.transactions.load(Wire.read(page, Transaction.Row.class));
                if (transaction.serial == 0) {
                    requireNonNull(state.transactors.find(transaction.id.producerId())).open = transaction;
                }
            }
            case OUTCOMES -> state.transactions.load(Wire.read(page, Transactions.Row.class));
            case ACCOUNT_VERSIONS -> state.accounts.load(Wire.read(page, Accounts.Versions.class));
            case ACCOUNTS -> state.accounts.put(Wire.read(page, Accounts.Row.class));
            default -> throw new MalformedException("it has a second header");
        }
    }
}
