package io.braid.internal.bench.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.internal.cli.perf.BraidTarget;
import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Braid as a user starts it, with {@code braid local}. */
public final class BraidCluster implements Cluster {
    private static final String LAUNCHER = "local";

    private final List<ProcessHandle> servers = new ArrayList<>();
    private final List<String> addresses = new ArrayList<>();

    private BraidCluster() {}

    /** Each of the settings is a {@code KEY=VALUE} for every node. */
    public static BraidCluster start(ProcessGroup group, Path braidCommand, List<String> settings)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(braidCommand.toString(), "local", "--port", "0"));
        command.addAll(List.of("--nodes", String.valueOf(BROKERS)));
        command.addAll(List.of("--dir", group.dataFolder().toString()));
        settings.forEach(setting -> command.addAll(List.of("--set", setting)));
        group.start(LAUNCHER, command);
        group.awaitLine(LAUNCHER, "ready");

        BraidCluster cluster = new BraidCluster();
        Path description = group.dataFolder().resolve("cluster.json");
        for (JsonNode node : new ObjectMapper().readTree(description.toFile()).required("nodes")) {
            ProcessHandle process = ProcessHandle.of(node.required("pid").asLong())
                    .orElseThrow(() -> new IOException("A Braid node has died; see " + group.log(LAUNCHER) + "."));
            group.adopt(process);
            cluster.servers.add(process);
            cluster.addresses.add(node.required("address").asText());
        }
        return cluster;
    }

    @Override
    public List<ProcessHandle> servers() {
        return servers;
    }

    @Override
    public LoadTarget connect() {
        return new BraidTarget(String.join(",", addresses));
    }

    @Override
    public void awaitDeletion(Lanes lanes) {
        // Deleting a stream changes only metadata; its bytes stay until the cluster's folder goes.
    }
}
