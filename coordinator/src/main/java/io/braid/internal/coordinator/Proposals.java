package io.braid.internal.coordinator;

import io.braid.internal.protocol.Invariants;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A leader's commands and reads on their way through the log. One entry is in flight at a time, and the next carries
 * whatever arrived meanwhile. A read waits for an entry proposed after it, so it is never stale.
 */
final class Proposals {
    static final int MAX_WAITING = 50_000;

    private static final int MAX_WAITING_BYTES = 64 << 20;
    private static final int MAX_COMMAND_BYTES =
            Consensus.MAX_ENTRY_BYTES - CommandBatch.header(0).readableBytes();
    private static final int COMMIT_TIMEOUT_SECONDS = 10;

    private final Loop loop;
    private final Consensus consensus;
    private final OncePerTurn sender;
    private final Deque<Write> writes = new ArrayDeque<>();
    private final List<Read> reads = new ArrayList<>();
    private long waitingBytes;
    private @Nullable Flight flight;

    private record Write(ByteBuf section, Reply<?> reply) {}

    private record Read(Supplier<?> query, Reply<?> reply) {}

    private record Flight(long token, List<Reply<?>> writers, List<Read> reads, Loop.Timer deadline) {}

    Proposals(Loop loop, Consensus consensus) {
        this.loop = loop;
        this.consensus = consensus;
        this.sender = new OncePerTurn(loop, this::send);
    }

    /** Answers {@code reply} with the outcome of applying {@code command}. */
    void write(Command command, Reply<?> reply) {
        ByteBuf section = CommandBatch.section(command);
        if (section.readableBytes() > MAX_COMMAND_BYTES) {
            reply.fail(ErrorCode.LIMIT_EXCEEDED.because("A request to the coordinator may take " + MAX_COMMAND_BYTES
                    + " bytes, but this one takes " + section.readableBytes() + ". Send less at once."));
        } else if (admits(reply)) {
            waitingBytes += section.readableBytes();
            writes.add(new Write(section, reply));
        }
    }

    /** Runs {@code query}, which may throw {@link Refused}, once the state is no older than this call. */
    <R> void read(Supplier<R> query, Reply<R> reply) {
        if (admits(reply)) {
            reads.add(new Read(query, reply));
        }
    }

    void onApplied(long token, List<Object> outcomes) {
        Flight landed = end(token);
        if (landed != null) {
            for (int i = 0; i < outcomes.size(); i++) {
                Refused.deliver(outcomes.get(i), landed.writers().get(i));
            }
            landed.reads().forEach(read -> Refused.deliver(Refused.outcomeOf(read.query()), read.reply()));
        }
    }

    /** Fails everything. Nothing may be added afterwards. */
    void resign(Failure notLeader) {
        if (flight != null) {
            abandon(flight.token(), notLeader);
        }
        writes.forEach(write -> write.reply().fail(notLeader));
        reads.forEach(read -> read.reply().fail(notLeader));
        writes.clear();
        reads.clear();
    }

    private boolean admits(Reply<?> reply) {
        if (writes.size() + reads.size() >= MAX_WAITING || waitingBytes >= MAX_WAITING_BYTES) {
            reply.fail(ErrorCode.UNAVAILABLE.because("The coordinator has too many requests waiting. Try again."));
            return false;
        }
        sender.request();
        return true;
    }

    private void send() {
        if (flight != null || (writes.isEmpty() && reads.isEmpty())) {
            return;
        }
        long token = loop.random().nextLong();
        ByteBuf entry = CommandBatch.header(token);
        List<Reply<?>> writers = new ArrayList<>();
        while (!writes.isEmpty()
                && entry.readableBytes() + writes.getFirst().section().readableBytes() <= Consensus.MAX_ENTRY_BYTES) {
            Write write = writes.removeFirst();
            waitingBytes -= write.section().readableBytes();
            entry.writeBytes(write.section());
            writers.add(write.reply());
        }
        Invariants.check(writes.isEmpty() || !writers.isEmpty(), "a command that was admitted fits an entry");
        Loop.Timer deadline = loop.schedule(
                TimeUnit.SECONDS.toNanos(COMMIT_TIMEOUT_SECONDS),
                () -> abandon(
                        token,
                        ErrorCode.UNAVAILABLE.because("The coordinators committed nothing in " + COMMIT_TIMEOUT_SECONDS
                                + " s. Check their disks.")));
        flight = new Flight(token, writers, List.copyOf(reads), deadline);
        reads.clear();
        consensus.propose(
                ByteBufUtil.getBytes(entry),
                () -> abandon(token, ErrorCode.NOT_LEADER.because("The coordinator could not confirm that it leads.")));
    }

    /** Reads have changed nothing, so they get {@code cause} itself. The writes may yet be committed. */
    private void abandon(long token, Failure cause) {
        Flight lost = end(token);
        if (lost != null) {
            Failure unknown = ErrorCode.UNAVAILABLE.because(
                    cause.message() + " The request may or may not have been carried out.");
            lost.writers().forEach(writer -> writer.fail(unknown));
            lost.reads().forEach(read -> read.reply().fail(cause));
        }
    }

    private @Nullable Flight end(long token) {
        Flight ended = flight;
        if (ended == null || ended.token() != token) {
            return null;
        }
        flight = null;
        ended.deadline().cancel();
        sender.request();
        return ended;
    }
}
