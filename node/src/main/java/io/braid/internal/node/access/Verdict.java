package io.braid.internal.node.access;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of a request. Making one has no effect, since it may be dropped and made again.
 *
 * @param <R> the response
 */
interface Verdict<R> {
    /** Takes over {@code payload}. */
    void carryOut(Endpoint next, ByteBuf payload, Reply<R> reply);

    /** Passes the request on unless there is a refusal. */
    static <R> Verdict<R> of(Request<R> request, @Nullable Failure refusal) {
        return refusal == null ? edited(request, UnaryOperator.identity()) : refused(refusal);
    }

    static <R> Verdict<R> refused(Failure refusal) {
        return (next, payload, reply) -> {
            payload.release();
            reply.fail(refusal);
        };
    }

    /** Passes the request on, and changes its response. */
    static <R> Verdict<R> edited(Request<R> request, UnaryOperator<R> edit) {
        return (next, payload, reply) -> next.call(
                request,
                payload,
                Reply.withPayload((response, data) -> reply.ok(edit.apply(response), data), reply::fail));
    }
}
