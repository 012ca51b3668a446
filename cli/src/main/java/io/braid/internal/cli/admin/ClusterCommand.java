package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the cluster commands. */
@Command(
        name = "cluster",
        header = "Inspect and balance the cluster, retire nodes, and get past a loss.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            StatusCommand.class,
            RebalanceCommand.class,
            DrainCommand.class,
            RemoveCommand.class,
            AcceptLossCommand.class
        })
public final class ClusterCommand {}
