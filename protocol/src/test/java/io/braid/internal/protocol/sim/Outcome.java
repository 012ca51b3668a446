package io.braid.internal.protocol.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/**
 * A reply that a test can wait for and look at.
 *
 * @param <R> the response
 */
public final class Outcome<R> implements Reply<R> {
    private volatile R response;
    private volatile Failure failure;
    private byte[] payload;

    /** Calls {@code endpoint} without waiting. */
    public static <R> Outcome<R> of(Endpoint endpoint, Request<R> request, ByteBuf payload) {
        Outcome<R> outcome = new Outcome<>();
        endpoint.call(request, payload, outcome);
        return outcome;
    }

    public static <R> Outcome<R> of(Endpoint endpoint, Request<R> request) {
        return of(endpoint, request, Unpooled.EMPTY_BUFFER);
    }

    @Override
    public void ok(R value, ByteBuf bytes) {
        assertThat(isDone()).as("a second reply").isFalse();
        payload = ByteBufUtil.getBytes(bytes);
        bytes.release();
        response = value;
    }

    @Override
    public void fail(Failure value) {
        assertThat(isDone()).as("a second reply").isFalse();
        failure = value;
    }

    public boolean isDone() {
        return response != null || failure != null;
    }

    public boolean succeeded() {
        return response != null;
    }

    /** Runs the simulation until the reply has come. */
    public Outcome<R> in(Simulator simulator) {
        simulator.runUntil("a reply", this::isDone);
        return this;
    }

    public R response() {
        assertThat(response).as("the response, with failure %s", failure).isNotNull();
        return response;
    }

    public ByteBuf payload() {
        response();
        return Unpooled.wrappedBuffer(payload);
    }

    public Failure failure() {
        assertThat(failure).as("the failure, with response %s", response).isNotNull();
        return failure;
    }
}
