package io.braid.internal.compat.kafka;

/** A cluster that speaks Kafka's protocol. All tests of a run share one. */
interface Servers {
    /** As few as show what a broker says of a partition that another leads. */
    short BROKERS = 2;

    String bootstrap();

    /** Stops every broker and starts it again, and returns before they need be ready. */
    void restart() throws Exception;

    /** Braid, or with {@code -Dconformance.against=kafka} Apache Kafka. */
    static Servers underTest() {
        return "kafka".equals(System.getProperty("conformance.against")) ? RealKafka.shared() : Braids.shared();
    }
}
