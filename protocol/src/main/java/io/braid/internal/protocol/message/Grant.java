package io.braid.internal.protocol.message;

import io.braid.internal.protocol.Limits;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Leave to do one thing with what has that name, or a name with that prefix. It is stored. */
public record Grant(Kind kind, String name, boolean prefix, Action action) {
    public enum Kind {
        STREAM("stream"),
        CONSUMER_GROUP("consumer group"),
        TRANSACTIONAL_ID("transactional id"),
        /** There is one, and its name is empty. */
        CLUSTER("cluster");

        private final String noun;

        Kind(String noun) {
            this.noun = noun;
        }

        public String noun() {
            return noun;
        }
    }

    public enum Action {
        READ,
        WRITE,
        CREATE,
        /** It includes the others. */
        ADMIN;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Why it cannot be granted, or null when it can. */
    public @Nullable String fault() {
        if (action == Action.CREATE && kind != Kind.STREAM) {
            return "Only streams have the permission create. Consumer groups and transactions begin by being used.";
        }
        if (kind == Kind.CLUSTER) {
            return name.isEmpty() && !prefix && action != Action.WRITE
                    ? null
                    : "The cluster has no name, and only the permissions read and admin.";
        }
        if (prefix && name.isEmpty()) {
            return null;
        }
        return switch (kind) {
            case STREAM -> Limits.nameFault(prefix && name.matches("\\.\\.?") ? "_" : name);
            case CONSUMER_GROUP -> ConsumerGroupRequest.nameFault(name);
            default -> ClaimTransactionalId.idFault(name);
        };
    }
}
