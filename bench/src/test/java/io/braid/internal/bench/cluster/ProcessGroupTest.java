package io.braid.internal.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessGroupTest {
    @TempDir
    Path folder;

    @Test
    void closingEndsGrandchildrenToo() throws Exception {
        ProcessGroup group = new ProcessGroup("shell", folder);
        ProcessHandle grandchild;
        try (group) {
            Process shell = group.start("parent", List.of("sh", "-c", "sleep 60 & echo started; wait"));
            group.awaitLine("parent", "started");
            grandchild = shell.descendants().findFirst().orElseThrow();
        }
        // A killed process that is yet to be reaped still has a pid, but no command.
        assertThat(grandchild.info().command()).isEmpty();
        assertThat(group.dataFolder()).doesNotExist();
    }

    @Test
    void aFailedMemberEndsTheWaitAndNamesItsLog() throws Exception {
        try (ProcessGroup group = new ProcessGroup("shell", folder)) {
            group.start("failing", List.of("sh", "-c", "exit 3"));

            assertThatIOException()
                    .isThrownBy(() -> group.awaitLine("failing", "ready"))
                    .withMessageContainingAll("status 3", "shell-failing.log");
        }
    }
}
