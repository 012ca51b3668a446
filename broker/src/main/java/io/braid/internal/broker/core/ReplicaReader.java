package io.braid.internal.broker.core;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** Reads from whichever replica of a virtual segment can answer, starting with the one on this node. */
public final class ReplicaReader {
    private ReplicaReader() {}

    /** Fails with {@link ErrorCode#DAMAGED} only when that was every replica's answer. */
    public static <R> void read(Tenure tenure, int[] replicas, Request<R> request, Reply<R> reply) {
        int nearest = tenure.core().loop().random().nextInt(replicas.length);
        for (int i = 0; i < replicas.length; i++) {
            if (replicas[i] == tenure.core().config().nodeId()) {
                nearest = i;
            }
        }
        tenure.core().meters().replicaReads().increment();
        new Attempt<>(tenure, replicas, nearest, request, reply).ask();
    }

    private static final class Attempt<R> implements Reply<R> {
        private final Tenure tenure;
        private final int[] replicas;
        private final int first;
        private final Request<R> request;
        private final Reply<R> reply;
        private int failures;
        private @Nullable Failure passing;

        Attempt(Tenure tenure, int[] replicas, int first, Request<R> request, Reply<R> reply) {
            this.tenure = tenure;
            this.replicas = replicas;
            this.first = first;
            this.request = request;
            this.reply = reply;
        }

        void ask() {
            tenure.backupReader(replicas[(first + failures) % replicas.length])
                    .call(request, Unpooled.EMPTY_BUFFER, this);
        }

        @Override
        public void ok(R response, ByteBuf payload) {
            reply.ok(response, payload);
        }

        @Override
        public void fail(Failure failure) {
            if (!failure.is(ErrorCode.DAMAGED)) {
                passing = ErrorCode.UNAVAILABLE.because("No replica can be read for now. " + failure.message());
            }
            if (++failures < replicas.length) {
                ask();
            } else {
                reply.fail(passing == null ? failure : passing);
            }
        }
    }
}
