package io.braid.internal.cli.options;

import picocli.CommandLine.Option;

/** The {@code --json} option of a listing, as a picocli mixin. */
public final class JsonOption {
    @Option(names = "--json", description = "Print JSON instead of a table.")
    private boolean wanted;

    public boolean isWanted() {
        return wanted;
    }
}
