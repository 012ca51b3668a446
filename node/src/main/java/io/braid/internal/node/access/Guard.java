package io.braid.internal.node.access;

import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveNames;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Intake;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;

/** Holds one native connection's requests to its user's permissions, and keeps their order. It lives on a core. */
public final class Guard implements Endpoint {
    private final User user;
    private final BooleanSupplier isGone;
    private final long sessionKey;
    private final Names names;
    private final Endpoint coordinator;
    private final Endpoint next;

    /** The first is waiting for names. */
    private final ArrayDeque<Call<?>> waiting = new ArrayDeque<>();

    private boolean judging;

    /** {@code coordinator} is asked for names, and {@code next} gets what is allowed. */
    public Guard(
            User user,
            SessionKey sessionKey,
            BooleanSupplier isGone,
            Names names,
            Endpoint coordinator,
            Endpoint next) {
        this.user = user;
        this.isGone = isGone;
        this.sessionKey = sessionKey.value();
        this.names = names;
        this.coordinator = coordinator;
        this.next = next;
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        waiting.add(new Call<>(request, payload, reply, new Check(user, sessionKey, names)));
        judgeWaiting();
    }

    private void judgeWaiting() {
        while (!judging && !waiting.isEmpty()) {
            judging = true;
            judge(waiting.element());
        }
    }

    private <R> void judge(Call<R> call) {
        Verdict<R> verdict = user.isDismissed() || isGone.getAsBoolean()
                ? Verdict.refused(Intake.DISMISSED)
                : Rules.judge(call.check, call.request, call.payload);
        ResolveNames question = call.check.takeQuestion();
        if (question == null) {
            waiting.remove();
            verdict.carryOut(next, call.payload, call.reply);
            judging = false;
            return;
        }
        coordinator.call(
                question,
                answer -> {
                    call.check.learn(question, answer);
                    judging = false;
                    judgeWaiting();
                },
                failure -> {
                    call.check.giveUp(failure);
                    judging = false;
                    judgeWaiting();
                });
    }

    private record Call<R>(Request<R> request, ByteBuf payload, Reply<R> reply, Check check) {}
}
