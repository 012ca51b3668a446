package io.braid.internal.kafka.admin;

import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import io.braid.internal.protocol.access.Permits;
import io.braid.internal.protocol.message.Grant;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;

/** What a client is told that it may do, as Kafka's sets of bits. */
public final class Operations {
    private Operations() {}

    static int onTopic(Permits permits, String name) {
        Grant.Kind kind = Grant.Kind.STREAM;
        return bits(permits.toSee(kind).test(name), DESCRIBE, DESCRIBE_CONFIGS)
                | bits(permits.to(Grant.Action.READ, kind).test(name), READ)
                | bits(permits.to(Grant.Action.WRITE, kind).test(name), WRITE)
                | bits(permits.to(Grant.Action.CREATE, kind).test(name), CREATE)
                | bits(permits.to(Grant.Action.ADMIN, kind).test(name), DELETE, ALTER, ALTER_CONFIGS);
    }

    public static int onConsumerGroup(Permits permits, String name) {
        Grant.Kind kind = Grant.Kind.CONSUMER_GROUP;
        return bits(permits.toSee(kind).test(name), DESCRIBE)
                | bits(permits.to(Grant.Action.READ, kind).test(name), READ)
                | bits(permits.to(Grant.Action.ADMIN, kind).test(name), DELETE);
    }

    static int onCluster(Permits permits) {
        return bits(permits.onCluster(Grant.Action.READ), DESCRIBE, DESCRIBE_CONFIGS)
                | bits(permits.to(Grant.Action.CREATE, Grant.Kind.STREAM).covers(""), CREATE)
                | bits(permits.mayProduce(), IDEMPOTENT_WRITE);
    }

    private static int bits(boolean allowed, AclOperation... operations) {
        return allowed
                ? Stream.of(operations)
                        .mapToInt(operation -> 1 << operation.code())
                        .sum()
                : 0;
    }
}
