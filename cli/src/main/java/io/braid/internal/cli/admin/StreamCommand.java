package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the stream commands. */
@Command(
        name = "stream",
        header = "Create, list, describe and delete streams.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {CreateCommand.class, ListCommand.class, DescribeCommand.class, DeleteCommand.class})
public final class StreamCommand {}
