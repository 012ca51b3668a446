package io.braid.internal.backup;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The other backups that one restore reads from. It belongs to the repairer. */
final class Sources {
    /** The way to other backups, whose endpoints belong to {@code loop}. */
    record Peers(Loop loop, Function<NodeAddress, Endpoint> backups) {}

    private final Peers peers;
    private final Loop repairer;

    /** One that cannot be asked goes to the end, so that its time-out is not paid for each block. */
    private final List<NodeAddress> order;

    Sources(Peers peers, Loop repairer, List<NodeAddress> sources) {
        this.peers = peers;
        this.repairer = repairer;
        this.order = new ArrayList<>(sources);
    }

    /**
     * Offers each source's answer to {@code take} in turn, which does not keep the buffer, until it accepts one.
     *
     * @param ifLacking runs when it accepted none: with null if all said DAMAGED, with DISK_FAILED if the others could
     *     not read their disks, or else with UNAVAILABLE
     */
    void read(ReadEntries request, Predicate<ByteBuf> take, Consumer<@Nullable Failure> ifLacking) {
        ask(List.copyOf(order).iterator(), null, request, take, ifLacking);
    }

    /** Of two doubts, the one that says less: a copy that was not looked at outweighs one that cannot be read. */
    static @Nullable Failure graver(@Nullable Failure one, @Nullable Failure other) {
        return one == null || (other != null && one.is(ErrorCode.DISK_FAILED)) ? other : one;
    }

    private void ask(
            Iterator<NodeAddress> rest,
            @Nullable Failure doubt,
            ReadEntries request,
            Predicate<ByteBuf> take,
            Consumer<@Nullable Failure> ifLacking) {
        if (!rest.hasNext()) {
            ifLacking.accept(doubt);
            return;
        }
        NodeAddress source = rest.next();
        Consumer<Failure> onFailure = failure -> {
            if (failure.is(ErrorCode.DAMAGED)) {
                ask(rest, doubt, request, take, ifLacking);
                return;
            }
            order.remove(source);
            order.add(source);
            String cause = "Backup " + source.nodeId() + " could not be read. " + failure.message();
            ErrorCode error = failure.is(ErrorCode.DISK_FAILED) ? ErrorCode.DISK_FAILED : ErrorCode.UNAVAILABLE;
            ask(rest, graver(error.because(cause), doubt), request, take, ifLacking);
        };
        Reply<Done> reply = Reply.withPayload(
                (done, payload) -> {
                    boolean taken = take.test(payload);
                    payload.release();
                    if (!taken) {
                        onFailure.accept(ErrorCode.CORRUPT_CHUNK.because("What it sent did not arrive intact."));
                    }
                },
                onFailure);
        peers.loop.execute(() -> peers.backups.apply(source).call(request, Unpooled.EMPTY_BUFFER, reply.on(repairer)));
    }
}
