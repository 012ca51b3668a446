package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the user commands. */
@Command(
        name = "user",
        header = "Create, list, change and delete users.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {CreateUserCommand.class, ListUsersCommand.class, AlterUserCommand.class, DeleteUserCommand.class
        })
public final class UserCommand {}
