package io.braid.internal.jmh;

import io.braid.internal.broker.Handover;
import io.braid.internal.protocol.netty.NettyLoop;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Hands tasks to another core, and an answer to each back, as a request does whose log is there. An operation is one
 * such round trip, however many records it would carry.
 */
public class HandoverBenchmark extends Microbenchmark {
    private static final int TASKS = 8192;

    /** How many share a wake-up. */
    @Param({"1", "64"})
    public int tasksPerTurn;

    private final CompletableFuture<Void> fault = new CompletableFuture<>();
    private final NettyLoop origin = NettyLoop.forSockets("origin", fault::completeExceptionally);
    private final NettyLoop owner = NettyLoop.forSockets("owner", fault::completeExceptionally);
    private final Handover there = new Handover(origin, owner);
    private final Handover back = new Handover(owner, origin);
    private final Runnable answer = this::onAnswer;
    private final Runnable task = this::onTask;

    // These belong to the origin during an invocation.
    private CompletableFuture<Void> done = new CompletableFuture<>();
    private int sent;
    private int answered;

    @TearDown
    public void stop() {
        origin.close();
        owner.close();
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void roundTrip() {
        done = new CompletableFuture<>();
        sent = 0;
        answered = 0;
        origin.execute(this::sendTurn);
        CompletableFuture.anyOf(done, fault).join();
    }

    private void sendTurn() {
        for (int end = Math.min(TASKS, sent + Math.max(1, tasksPerTurn)); sent < end; sent++) {
            there.execute(task);
        }
    }

    private void onTask() {
        back.execute(answer);
    }

    private void onAnswer() {
        answered++;
        if (answered == TASKS) {
            done.complete(null);
        } else if (answered == sent) {
            sendTurn();
        }
    }
}
