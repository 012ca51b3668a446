package io.braid.internal.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bench/run} that its commands take too. */
final class CommonOptions {
    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for every Braid node.")
    List<String> braidSettings = new ArrayList<>();

    @Option(names = "--dir", paramLabel = "DIR", description = "Where data and logs go (default: bench/target/work).")
    private @Nullable Path workFolder;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    Path workFolder(Path projectRoot) {
        return workFolder == null ? projectRoot.resolve("bench/target/work") : workFolder.toAbsolutePath();
    }
}
