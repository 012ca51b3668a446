package io.braid.internal.bench;

import picocli.CommandLine.Option;

/** Which clients load Braid, as a picocli mixin. */
final class ClientOption {
    @Option(names = "--kafka-clients", description = "Load Braid with Apache Kafka's clients too, in place of its own.")
    boolean kafka;
}
