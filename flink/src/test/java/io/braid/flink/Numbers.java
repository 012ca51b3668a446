package io.braid.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.Producer;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.core.execution.JobClient;

/** Writes numbered records of 100 bytes to a job's input, and checks that each is in its output once. */
final class Numbers implements AutoCloseable {
    static final String INPUT = "input";
    static final List<String> OUTPUTS = List.of("even", "odd");

    private static final int RECORD_BYTES = 100;

    private final Braid braid;
    private final Producer producer;
    private final Consumer consumer;
    private final BitSet seen = new BitSet();
    private int written;
    private int read;

    Numbers(Braid braid) {
        this.braid = braid;
        braid.admin().createStream(INPUT, StreamConfig.defaults().withStreamlets(12));
        braid.admin().createStreams(OUTPUTS, StreamConfig.defaults().withStreamlets(6));
        producer = braid.producer().build();
        consumer = braid.consumer().streams(OUTPUTS).from(Start.earliest()).build();
    }

    static int numberOf(String record) {
        return Integer.parseInt(record, 0, record.indexOf(' '), 10);
    }

    static String outputOf(String record) {
        return OUTPUTS.get(numberOf(record) % 2);
    }

    void writeUpTo(int count) {
        for (; written < count; written++) {
            String number = Integer.toString(written);
            String value = number + " ".repeat(RECORD_BYTES - number.length());
            producer.send(INPUT, number.getBytes(StandardCharsets.UTF_8), value.getBytes(StandardCharsets.UTF_8));
        }
        producer.flush();
    }

    /** Reads until every number below {@code count} has come. */
    void awaitUpTo(int count, JobClient job) throws Exception {
        var result = job.getJobExecutionResult();
        while (seen.nextClearBit(0) < count) {
            poll();
            if (result.isDone()) {
                result.get();
            }
        }
    }

    /** Ends the input, and with it the job, and reads the output to its end. */
    void finish(JobClient job) throws Exception {
        braid.admin().sealStream(INPUT);
        job.getJobExecutionResult().get();
        assertThat(braid.admin().listTransactions("")).isEmpty();
        OUTPUTS.forEach(braid.admin()::sealStream);
        while (!consumer.hasEnded()) {
            poll();
        }
        assertThat(read).isEqualTo(written);
        assertThat(seen.nextClearBit(0)).isEqualTo(written);
    }

    /** How many committed records there are, after a short look for more. */
    int poll() {
        for (var record : consumer.poll(Duration.ofMillis(50))) {
            String value = new String(record.value(), StandardCharsets.UTF_8);
            int number = numberOf(value);
            if (seen.get(number) || !record.stream().equals(outputOf(value))) {
                throw new AssertionError(number + " is repeated or misplaced at " + record.position());
            }
            seen.set(number);
            read++;
        }
        return read;
    }

    @Override
    public void close() {
        consumer.close();
        producer.close();
    }
}
