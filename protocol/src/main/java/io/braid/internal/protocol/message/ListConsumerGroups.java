package io.braid.internal.protocol.message;

import java.util.List;

/** Lists a page of the consumer groups in one log, in order of name, after {@code after}. */
public record ListConsumerGroups(int logId, String after) implements ConsumerGroupRequest<ListConsumerGroups.Result> {
    public record Result(List<String> names, boolean more) {}
}
