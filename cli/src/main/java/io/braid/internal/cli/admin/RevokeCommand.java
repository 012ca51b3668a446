package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Permission;
import io.braid.client.UserInfo;
import io.braid.client.Users;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
        name = "revoke",
        header = "Take permissions back, also from open connections.",
        description = "Name a grant as it was given. If the user has none such, the exit code is 1.",
        sortOptions = false)
final class RevokeCommand extends AccessCommand {
    RevokeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        Users users = admin.users();
        // Asked first, since callers who revoke their own admin cannot ask afterwards.
        UserInfo before = users.describe(user);
        List<Access> unmatched = new ArrayList<>();
        for (Access access : named) {
            Set<Permission> granted = before.permissions().getOrDefault(access.resource(), Set.of());
            Access held = access.only(granted::contains);
            if (users.revoke(user, access.resource(), access.toArray())) {
                out.println("Revoked " + (held.permissions().isEmpty() ? access : held) + " from " + user + ".");
            } else {
                unmatched.add(access);
            }
        }
        List<String> kept = Access.of(before).stream()
                .map(this::withoutNamed)
                .filter(left -> !left.permissions().isEmpty() && named.stream().anyMatch(left::overlaps))
                .map(Access::toString)
                .toList();
        if (!kept.isEmpty()) {
            out.println(Words.list(user + " still has access through other grants", kept));
        }
        if (!unmatched.isEmpty()) {
            throw new CommandException(user + " has no grant of "
                    + unmatched.stream().map(Access::toString).collect(Collectors.joining(", or of "))
                    + ". Name a grant as 'braid acl list " + user + "' shows it.");
        }
    }

    private Access withoutNamed(Access grant) {
        return grant.only(permission -> named.stream()
                .noneMatch(access -> access.resource().equals(grant.resource())
                        && access.permissions().contains(permission)));
    }
}
