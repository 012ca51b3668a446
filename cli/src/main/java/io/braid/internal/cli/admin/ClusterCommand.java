package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the cluster commands. */
@Command(
        name = "cluster",
        header = "Inspect the cluster.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = StatusCommand.class)
public final class ClusterCommand {}
