package io.braid.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands that break a cluster have in common. */
abstract class FaultCommand implements Callable<Integer> {
    private static final long MAX_PRELOAD_BYTES = 1_000_000_000_000L;

    final Path projectRoot;
    private final String time = BenchCommand.FILE_TIME.format(Instant.now());

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    CommonOptions common = new CommonOptions();

    FaultCommand(Path projectRoot) {
        this.projectRoot = projectRoot;
    }

    /** Returns the violations. */
    abstract List<String> run() throws IOException, InterruptedException;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<String> violations = run();
        violations.forEach(violation -> print("VIOLATION " + violation));
        print((violations.isEmpty() ? "Passed. The logs are in " : "FAILED. The logs, and any data kept, are in ")
                + folder());
        return violations.isEmpty() ? 0 : 1;
    }

    /** Makes a folder for this run alone, so that the next run does not overwrite the evidence. */
    Path prepareFolder(long neededBytes) throws IOException, InterruptedException {
        Disk disk = new Disk(Files.createDirectories(common.workFolder(projectRoot)));
        disk.requireRoomFor(neededBytes);
        disk.awaitIdle();
        return Files.createDirectories(folder());
    }

    void print(String line) {
        spec.commandLine().getOut().println(line);
    }

    void writeJson(Object result) throws IOException {
        Path file =
                Files.createDirectories(projectRoot.resolve("bench/results")).resolve(runName() + ".json");
        new ObjectMapper()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .writerWithDefaultPrettyPrinter()
                .writeValue(file.toFile(), result);
        print("Written to " + file);
    }

    /** The constants with these names, once each; all of them when no name is given. */
    static <T> List<T> named(String option, List<String> names, T[] all) {
        Map<String, T> byName = new LinkedHashMap<>();
        Arrays.stream(all).forEach(constant -> byName.put(String.valueOf(constant), constant));
        for (String name : names) {
            if (!byName.containsKey(name)) {
                throw new IllegalArgumentException(
                        "%s takes %s, not '%s'.".formatted(option, String.join(", ", byName.keySet()), name));
            }
        }
        return names.isEmpty()
                ? List.of(all)
                : names.stream().distinct().map(byName::get).toList();
    }

    private Path folder() {
        return common.workFolder(projectRoot).resolve(runName());
    }

    private String runName() {
        return spec.name() + "-" + time;
    }

    /** Reads the size of a preload. */
    static final class Preload implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Converters.parse(text, size -> {
                long bytes = Units.parseBytes(size);
                if (bytes > MAX_PRELOAD_BYTES) {
                    throw new IllegalArgumentException("A preload may be up to 1TB.");
                }
                return bytes;
            });
        }
    }
}
