/** The SASL mechanisms of Kafka's library, which serve the native protocol and the Raft port as well. */
@NullMarked
package io.braid.internal.kafka.login;

import org.jspecify.annotations.NullMarked;
