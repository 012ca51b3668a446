package io.braid.internal.broker.consumergroup;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;

/**
 * Runs those consumer groups of a log whose members speak another protocol. They share names and offsets with the
 * native ones, but a consumer group has members of one kind at a time.
 */
public interface Guests {
    /** Answers a request that no native client sends. The answer leaves once all changes so far are durable. */
    <R> void answer(ConsumerGroupRequest<R> request, Reply<R> reply);

    List<MemberRow> members(String consumerGroup);

    /** Called on a log's core, at most once in a tenure. */
    interface Factory {
        Guests open(Lodging lodging);
    }
}
