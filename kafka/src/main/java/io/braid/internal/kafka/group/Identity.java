package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.wire.Call;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Who a member is. {@code instanceId} is empty unless it is static. It is stored. */
record Identity(String memberId, String instanceId, String clientId, String host) {
    private static final int MAX_CLIENT_ID_LENGTH = 255;

    static Identity of(Call call, String memberId, @Nullable String instanceId) {
        String clientId = call.clientId();
        return new Identity(
                memberId,
                requireNonNullElse(instanceId, ""),
                clientId.substring(0, Math.min(clientId.length(), MAX_CLIENT_ID_LENGTH)),
                call.connection().host());
    }

    boolean isStatic() {
        return !instanceId.isEmpty();
    }

    @Nullable
    String instanceIdOrNull() {
        return isStatic() ? instanceId : null;
    }

    /** With an id of the kind that Kafka gives out. */
    Identity withNewId(RandomGenerator random) {
        String id = (isStatic() ? instanceId : clientId) + "-" + new UUID(random.nextLong(), random.nextLong());
        return new Identity(id, instanceId, clientId, host);
    }
}
