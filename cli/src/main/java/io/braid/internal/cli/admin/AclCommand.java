package io.braid.internal.cli.admin;

import picocli.CommandLine.Command;

/** The parent of the permission commands. */
@Command(
        name = "acl",
        header = "Grant, revoke and list users' permissions.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {GrantCommand.class, RevokeCommand.class, ListGrantsCommand.class})
public final class AclCommand {}
