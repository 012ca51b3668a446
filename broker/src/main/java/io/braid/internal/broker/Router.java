package io.braid.internal.broker;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.FindTransaction;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.message.ListProducers;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.function.BiConsumer;

/** Takes the requests that arrive on one core to the cores that own their logs. */
final class Router implements Endpoint {
    private final Cores cores;
    private final int origin;

    Router(Cores cores, int origin) {
        this.cores = cores;
        this.origin = origin;
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        if (request instanceof Produce produce) {
            ProduceCall.start(cores, origin, produce, payload, reply.to(produce));
            return;
        }
        payload.release();
        if (request instanceof Fetch fetch) {
            route(
                    fetch.logId(),
                    reply.to(fetch),
                    (log, answer) -> log.sessions().fetch(fetch, answer));
        } else if (request instanceof FindOffsets find) {
            route(find.logId(), reply.to(find), (log, answer) -> log.finder().find(find, answer));
        } else if (request instanceof ListGroups list) {
            route(list.logId(), reply.to(list), (log, answer) -> log.groups().list(list, answer));
        } else if (request instanceof DescribeLanes describe) {
            route(
                    describe.logId(),
                    reply.to(describe),
                    (log, answer) -> log.describer().describe(describe, answer));
        } else if (request instanceof FindTransaction find) {
            route(find.logId(), reply.to(find), (log, answer) -> log.producers().find(find, answer));
        } else if (request instanceof ListProducers list) {
            route(list.logId(), reply.to(list), (log, answer) -> log.producers().list(list, answer));
        } else if (request instanceof TrimLanes trim) {
            route(trim.logId(), reply.to(trim), (log, answer) -> log.trims().trim(trim, answer));
        } else if (request instanceof ShedLanes shed) {
            route(shed.logId(), reply.to(shed), (log, answer) -> log.shedder().shed(shed, answer));
        } else if (request instanceof LocateCores locate) {
            reply.to(locate).ok(cores.locate(locate));
        } else if (request instanceof ConsumerGroupRequest<R> about) {
            route(about.logId(), reply, (log, answer) -> log.consumerGroups().answer(about, answer));
        } else {
            reply.fail(ErrorCode.UNSUPPORTED.because("A broker does not answer " + MessageType.of(request) + "."));
        }
    }

    private <R> void route(int logId, Reply<R> reply, BiConsumer<OwnedLog.Services, Reply<R>> handler) {
        if (cores.hold(origin).isOn(logId)) {
            cores.hold(origin).keep(() -> passOn(logId, reply, handler));
        } else {
            passOn(logId, reply, handler);
        }
    }

    private <R> void passOn(int logId, Reply<R> reply, BiConsumer<OwnedLog.Services, Reply<R>> handler) {
        int owner = cores.ownerOf(logId, origin);
        Reply<R> answer = cores.replyFrom(owner, origin, reply);
        cores.run(origin, owner, () -> cores.get(owner).answer(logId, answer, handler));
    }
}
