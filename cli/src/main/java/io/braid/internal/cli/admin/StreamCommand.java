package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the stream commands. */
@Command(
        name = "stream",
        header = "Create, inspect, change and delete streams.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            CreateCommand.class,
            ListCommand.class,
            DescribeCommand.class,
            GroupsCommand.class,
            AlterCommand.class,
            TrimCommand.class,
            SealCommand.class,
            DeleteCommand.class
        })
public final class StreamCommand {}
