package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What HTTP requests must not do to a node's process. */
@Tag("slow")
class NodeHttpTest extends LocalClusters {
    @Test
    void aStopWithRequestsUnderWayLogsNoStackTrace() throws IOException {
        awaitReady(local("--nodes", "3", "--port", "0"));
        List<ProcessHandle> nodes = processes(nodes());
        nodes.subList(1, 3).forEach(ProcessHandle::destroyForcibly);
        nodes.subList(1, 3).forEach(node -> node.onExit().join());

        // Without a quorum each takes seconds, so when the first has been answered, the last is being worked on.
        CompletableFuture.anyOf(get("/api/streams", 12).toArray(CompletableFuture<?>[]::new))
                .join();
        nodes.get(0).destroy();
        nodes.get(0).onExit().join();

        assertThat(Files.readString(folder().resolve("node-0.log"))).doesNotContain("\tat ");
    }
}
