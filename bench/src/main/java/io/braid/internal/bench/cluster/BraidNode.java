package io.braid.internal.bench.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.internal.node.FreePorts;
import io.braid.internal.protocol.runtime.Address;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One node of {@code cluster.json}, through all the processes that run it in turn. */
public final class BraidNode {
    private final ProcessGroup group;
    private final int id;
    private final Address address;
    private final String kafkaAddress;
    private final String httpAddress;
    private final Path folder;
    private final Path log;
    private final boolean voter;
    private final List<String> command = new ArrayList<>();
    private ProcessHandle process;
    private long logStart;

    BraidNode(ProcessGroup group, JsonNode description) throws IOException {
        this.group = group;
        id = description.required("id").asInt();
        address = Address.parse(description.required("address").asText());
        kafkaAddress = description.required("kafka").asText();
        httpAddress = description.path("http").asText();
        folder = Path.of(description.required("dir").asText());
        log = group.log("node-" + id);
        voter = description.required("roles").toString().contains("coordinator");
        description.required("command").forEach(word -> command.add(word.asText()));
        process = ProcessHandle.of(description.required("pid").asLong())
                .orElseThrow(() -> new IOException("A Braid node has died; see " + log + "."));
        group.adopt(process);
    }

    /** Starts a node with the settings of {@code model}, which is no voter, on a port and in a folder of its own. */
    BraidNode(BraidNode model, int id) throws IOException {
        group = model.group;
        this.id = id;
        List<Integer> ports = FreePorts.pick(2);
        address = new Address(model.address.host(), ports.get(0));
        kafkaAddress = new Address(model.address.host(), ports.get(1)).toString();
        httpAddress = "";
        folder = model.folder.resolveSibling("node-" + id);
        log = group.log("node-" + id);
        voter = false;
        command.addAll(model.command);
        Map.of(
                        "node.id=",
                        id,
                        "data.dir=",
                        folder,
                        "listen=",
                        address,
                        "advertise=",
                        address,
                        "http.listen=",
                        "none",
                        "kafka.listen=",
                        kafkaAddress)
                .forEach((key, value) -> command.replaceAll(word -> word.startsWith(key) ? key + value : word));
        process = group.launch(command, Redirect.appendTo(log.toFile())).toHandle();
    }

    public int id() {
        return id;
    }

    /** Where clients and other nodes reach it. */
    public Address address() {
        return address;
    }

    public String kafkaAddress() {
        return kafkaAddress;
    }

    /** Empty for a node that was added. */
    public String httpAddress() {
        return httpAddress;
    }

    public Path folder() {
        return folder;
    }

    public Path replicaFolder() {
        return folder.resolve("replicas");
    }

    /** The node may be renaming or deleting its files meanwhile. */
    public long replicaBytes() {
        File[] files = replicaFolder().toFile().listFiles();
        return files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
    }

    public Path log() {
        return log;
    }

    public boolean isVoter() {
        return voter;
    }

    public ProcessHandle process() {
        return process;
    }

    /** From its next start, the node listens there. It goes on advertising {@link #address}. */
    public void listenAt(Address other) {
        command.replaceAll(word -> word.startsWith("listen=") ? "listen=" + other : word);
    }

    /** Starts a new process. The last one must have ended. */
    public void launch() throws IOException {
        logStart = Files.size(log);
        process = group.launch(command, Redirect.appendTo(log.toFile())).toHandle();
    }

    /** Whether the newest process has said that it has joined the cluster. */
    public boolean isReady() throws IOException {
        try (InputStream output = Files.newInputStream(log)) {
            output.skipNBytes(logStart);
            return new String(output.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .lines()
                    .anyMatch(line -> line.startsWith("ready"));
        }
    }

    /** The bytes of its heap that a full collection leaves. */
    public long liveHeapBytes() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, String.valueOf(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String output = new String(histogram.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        Files.writeString(group.log("node-" + id + "-heap"), output);
        return Pattern.compile("(?m)^Total +\\d+ +(\\d+)")
                .matcher(output)
                .results()
                .mapToLong(total -> Long.parseLong(total.group(1)))
                .findFirst()
                .orElseThrow(() -> new IOException("jcmd did not measure the heap of " + this + ": " + output));
    }

    public void pause() throws IOException {
        group.pause(process);
    }

    public void resume() throws IOException {
        group.resume(process);
    }

    @Override
    public String toString() {
        return "node " + id;
    }
}
