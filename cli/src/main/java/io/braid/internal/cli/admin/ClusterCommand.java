package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the cluster commands. */
@Command(
        name = "cluster",
        header = "Inspect the cluster, and get it past a loss.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StatusCommand.class, AcceptLossCommand.class})
public final class ClusterCommand {}
