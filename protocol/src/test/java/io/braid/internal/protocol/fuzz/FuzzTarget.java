package io.braid.internal.protocol.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A parser, and what it must do with any bytes. Each target is a quick test too. See docs/fuzzing.md. */
public abstract class FuzzTarget {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final int BASE_BYTES = 1 << 20;
    private static final int BYTES_PER_INPUT_BYTE = 256;

    private final int quickMutations;
    private long allowedBytes;
    private boolean quick;

    /** {@code quickMutations} should take about a second. */
    protected FuzzTarget(int quickMutations) {
        this.quickMutations = quickMutations;
    }

    /** Inputs that the parser accepts. */
    protected abstract List<byte[]> seeds() throws Exception;

    /** Returns false at the parser's declared refusal. Whatever it throws is a finding. It may change the input. */
    protected abstract boolean accepts(byte[] input) throws Exception;

    /** Lets the present input allocate more than its size explains. */
    protected final void allow(long bytes) {
        allowedBytes += bytes;
    }

    /** Whether this is the test, and not the fuzzer. */
    protected final boolean isQuick() {
        return quick;
    }

    @Test
    final void seedsAreAcceptedAndTheirMutationsAreAcceptedOrRefused() throws Exception {
        quick = true;
        List<byte[]> seeds = seeds();
        for (int i = 0; i < seeds.size(); i++) {
            assertThat(check(seeds.get(i))).as("seed %d is accepted", i).isTrue();
        }
        Mutator mutator = new Mutator(seeds);
        for (int i = 0; i < quickMutations; i++) {
            byte[] input = mutator.next();
            assertThatCode(() -> check(input)).as("mutation %d", i).doesNotThrowAnyException();
        }
    }

    /** An excess counts only if it repeats, since a first run may have loaded classes. */
    final boolean check(byte[] input) throws Exception {
        for (boolean repeated = false; ; repeated = true) {
            allowedBytes = BASE_BYTES + (long) BYTES_PER_INPUT_BYTE * input.length;
            long beforeBytes = THREADS.getCurrentThreadAllocatedBytes();
            boolean accepted = accepts(input.clone());
            long bytes = THREADS.getCurrentThreadAllocatedBytes() - beforeBytes;
            if (bytes <= allowedBytes) {
                return accepted;
            }
            if (repeated) {
                throw new AssertionError(
                        "An input of " + input.length + " bytes allocated " + bytes + ", not " + allowedBytes);
            }
        }
    }
}
