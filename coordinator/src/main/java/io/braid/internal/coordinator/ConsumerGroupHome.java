package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.List;

/** The hidden stream whose logs keep the consumer groups. It is made when the first one is, and never changes. */
final class ConsumerGroupHome {
    private static final int MIN_LOGS = 4;
    private static final int MAX_LOGS = 64;

    private ConsumerGroupHome() {}

    static boolean is(PlacedStream stream) {
        return stream.name.equals(ConsumerGroupRequest.HOME_STREAM);
    }

    /** Its logs sync each write, so that offsets are as safe as the records of any transaction that has them. */
    static CreateStreams creation(Nodes nodes, long requestId) {
        int logs =
                Math.max(MIN_LOGS, Math.min(MAX_LOGS, nodes.staying(Role.BROKER).size()));
        StreamSpec spec = new StreamSpec(logs, 1, 0, Durability.FSYNC, logs, 1, 0);
        return new CreateStreams(requestId, List.of(ConsumerGroupRequest.HOME_STREAM), spec, true);
    }
}
