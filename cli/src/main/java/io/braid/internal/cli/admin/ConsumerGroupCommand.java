package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the consumer group commands. */
@Command(
        name = "group",
        header = "List, describe, move and delete consumer groups.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ListConsumerGroupsCommand.class,
            DescribeConsumerGroupCommand.class,
            SeekCommand.class,
            DeleteConsumerGroupCommand.class
        })
public final class ConsumerGroupCommand {}
