package io.braid.internal.cli.object;

import picocli.CommandLine.Command;

/** The parent of the object commands. */
@Command(
        name = "object",
        header = "Store a file of any size as a sealed stream, and get it back.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PutCommand.class, GetCommand.class})
public final class ObjectCommand {}
