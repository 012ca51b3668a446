package io.braid.internal.cli.node;

import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.settings.SettingsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The JVM flags of a node process. {@code braid local} calls {@link #flags}, and the launcher runs {@link #main}. */
public final class NodeJvm {
    private static final long SPARE_DIRECT_BYTES = 256L << 20;
    private static final long SPARE_DIRECT_BYTES_PER_CORE = 64L << 20;
    private static final int FIRST_JAVA_TO_WARN_OF_UNSAFE = 24;

    private NodeJvm() {}

    /** Takes the arguments of {@code braid node}, and prints the flags for them on one line. */
    public static void main(String[] arguments) {
        NodeOptions options = new NodeOptions();
        NodeSettings settings;
        try {
            new CommandLine(options).setExpandAtFiles(false).parseArgs(arguments);
            settings = options.load(System.getenv());
        } catch (ParameterException | SettingsException e) {
            // The command itself runs next, and explains what is wrong.
            settings = NodeSettings.from(Map.of("memory", "512MiB"));
        }
        System.out.println(String.join(" ", flags(settings, System.getenv())));
    }

    /** Those of {@code BRAID_JAVA_OPTS} come last, and so win. */
    public static List<String> flags(NodeSettings settings, Map<String, String> environment) {
        List<String> added = Pattern.compile("\\s+")
                .splitAsStream(environment.getOrDefault("BRAID_JAVA_OPTS", ""))
                .filter(flag -> !flag.isEmpty())
                .toList();
        List<String> flags = new ArrayList<>();
        // Java refuses two collectors. With a million streams, a full collection would pass for a dead node.
        if (added.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
            flags.add("-XX:+UseG1GC");
        }
        flags.addAll(List.of(
                "-Xms64m",
                "-Xmx" + (settings.memory().heapBytes() >> 20) + "m",
                "-XX:MaxDirectMemorySize=" + (directBytes(settings) >> 20) + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-UsePerfData",
                "-Dio.netty.leakDetection.level=disabled",
                "--enable-native-access=ALL-UNNAMED"));
        if (Runtime.version().feature() >= FIRST_JAVA_TO_WARN_OF_UNSAFE) {
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        flags.addAll(added);
        return flags;
    }

    /** A ceiling, not a reservation. Beyond the budgets it covers the allocator's slack and Raft. */
    private static long directBytes(NodeSettings settings) {
        long budgets = settings.segmentMemoryBytes()
                + settings.requestMemoryBytes()
                + settings.readAheadMemoryBytes()
                + settings.responseMemoryBytes();
        return budgets
                + budgets / 2
                + 2 * settings.memory().queueBytes()
                + settings.strayBytes()
                + SPARE_DIRECT_BYTES
                + settings.cores() * SPARE_DIRECT_BYTES_PER_CORE;
    }
}
