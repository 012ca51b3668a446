package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.node.settings.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeStartTest {
    @TempDir
    Path folder;

    private final List<Integer> ports = FreePorts.pick(5);

    @Test
    void aPortInUseIsRefusedEvenWhenAnotherNodeHasIt() {
        try (Node first = start("a", 0, 0, 0)) {
            assertThatThrownBy(() -> start("b", 0, 0, 0))
                    .isInstanceOf(NodeException.class)
                    .hasMessageContaining("127.0.0.1:" + ports.get(0) + ": the port is in use");
            assertThat(first.ready().join()).isNull();
        }
    }

    @Test
    void aFolderBelongsToOneNodeAtATimeAndToOneNodeIdForEver() {
        try (Node first = start("a", 0, 0, 0)) {
            first.ready().join();
            assertThatThrownBy(() -> start("a", 0, 2, 2)).hasMessageContaining("is in use by another node");
        }
        assertThatThrownBy(() -> start("a", 1, 4, 0)).hasMessageContaining("belongs to node 0, not to node 1");
        try (Node again = start("a", 0, 2, 2)) {
            assertThat(again.ready().join()).isNull();
        }
    }

    @Test
    void aFolderOfAnotherClusterIsRefusedAndLeftAlone() throws IOException {
        try (Node ours = start("a", 0, 0, 0);
                Node theirs = start("b", 0, 2, 2)) {
            try (Node member = start("member", 1, 4, 0)) {
                CompletableFuture.allOf(ours.ready(), theirs.ready(), member.ready())
                        .join();
            }
            String identity = Files.readString(folder.resolve("member/identity.properties"));

            assertThatThrownBy(start("member", 1, 4, 2).stopped()::join).hasMessageContaining("was written by cluster");
            assertThat(folder.resolve("member/identity.properties")).hasContent(identity);
        }
    }

    @Test
    void anEmptyFolderTakesTheIdOfAStoppedNodeButNotOfARunningOne() {
        try (Node voter = start("a", 0, 0, 0)) {
            try (Node member = start("member", 1, 4, 0)) {
                CompletableFuture.allOf(voter.ready(), member.ready()).join();
                assertThatThrownBy(start("twin", 1, 3, 0).stopped()::join).hasMessageContaining("another data folder");
            }
            try (Node wiped = start("empty", 1, 4, 0)) {
                assertThat(wiped.ready().join()).isNull();
            }
        }
    }

    @Test
    void theOnlyVoterDoesNotStartAfreshWithoutItsRaftLog() throws IOException {
        try (Node first = start("a", 0, 0, 0)) {
            first.ready().join();
        }
        Files.move(folder.resolve("a/coordinator"), folder.resolve("lost"));
        assertThatThrownBy(start("a", 0, 0, 0).stopped()::join).hasMessageContaining("lost its coordinator folder");
    }

    @ParameterizedTest
    @CsvSource({"version=2,only a later release reads", "version=1,damaged identity.properties"})
    void anIdentityThatCannotBeReadIsRefused(String content, String cause) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("identity.properties"), content);
        assertThatThrownBy(() -> start("a", 0, 0, 0)).hasMessageContaining(cause);
    }

    @Test
    void aFileInTheFoldersPlaceIsRefused() throws IOException {
        Files.createFile(folder.resolve("a"));
        assertThatThrownBy(() -> start("a", 0, 0, 0)).hasMessageContaining("as the data folder: file already exists");
    }

    /** The one voter is node 0, at the port with index {@code voterPort}, and has the next as its Raft port. */
    private Node start(String name, int nodeId, int port, int voterPort) {
        return Node.start(NodeSettings.from(Map.of(
                "node.id",
                Integer.toString(nodeId),
                "node.cores",
                "2",
                "data.dir",
                folder.resolve(name).toString(),
                "http.listen",
                "none",
                "kafka.listen",
                "none",
                "listen",
                "127.0.0.1:" + ports.get(port),
                "coordinators",
                "0@127.0.0.1:" + ports.get(voterPort) + ":" + ports.get(voterPort + 1))));
    }
}
