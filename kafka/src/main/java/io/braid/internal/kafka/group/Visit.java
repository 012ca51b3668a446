package io.braid.internal.kafka.group;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.rpc.Reply;
import java.util.function.BiConsumer;

/**
 * Work for the core that owns a log of consumer groups. It never leaves the process.
 *
 * @param <R> what it answers
 */
record Visit<R>(int logId, BiConsumer<KafkaGroups, Reply<R>> work) implements ConsumerGroupRequest<R> {}
