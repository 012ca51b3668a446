package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the transaction commands. */
@Command(
        name = "transaction",
        header = "List, commit and abort the transactions that hold readers back.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ListTransactionsCommand.class, CommitCommand.class, AbortCommand.class})
public final class TransactionCommand {}
