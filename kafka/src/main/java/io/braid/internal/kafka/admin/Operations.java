package io.braid.internal.kafka.admin;

import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;

/** What a client is told that it may do, as Kafka's sets of bits. */
public final class Operations {
    public static final int ON_TOPICS = bits(
            AclOperation.READ,
            AclOperation.WRITE,
            AclOperation.CREATE,
            AclOperation.DELETE,
            AclOperation.ALTER,
            AclOperation.DESCRIBE,
            AclOperation.DESCRIBE_CONFIGS,
            AclOperation.ALTER_CONFIGS);
    public static final int ON_CONSUMER_GROUPS = bits(AclOperation.READ, AclOperation.DELETE, AclOperation.DESCRIBE);
    public static final int ON_CLUSTER = bits(
            AclOperation.CREATE, AclOperation.DESCRIBE, AclOperation.DESCRIBE_CONFIGS, AclOperation.IDEMPOTENT_WRITE);

    private Operations() {}

    private static int bits(AclOperation... operations) {
        return Stream.of(operations)
                .mapToInt(operation -> 1 << operation.code())
                .sum();
    }
}
