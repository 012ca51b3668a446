package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.UserInfo;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", header = "List the users, apart from the built-in admin.", sortOptions = false)
final class ListUsersCommand extends AdminCommand {
    @Mixin
    JsonOption json = new JsonOption();

    ListUsersCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<UserInfo> users = admin.users().list();
        if (json.isWanted()) {
            out.println(Json.format(users.stream().map(ListUsersCommand::toJson).toList()));
            return;
        }
        Table table = new Table().row("USER", "GRANTS", "WRITE QUOTA", "READ QUOTA");
        for (UserInfo user : users) {
            table.row(
                    user.name(),
                    user.permissions().size(),
                    QuotaOptions.format(user.writeQuota()),
                    QuotaOptions.format(user.readQuota()));
        }
        out.println(table.toString());
    }

    private static Json toJson(UserInfo user) {
        return new Json()
                .with("name", user.name())
                .with("grants", user.permissions().size())
                .with("write_quota_bytes_per_s", orNull(user.writeQuota()))
                .with("read_quota_bytes_per_s", orNull(user.readQuota()));
    }

    private static @Nullable Long orNull(OptionalLong quota) {
        return quota.isPresent() ? quota.getAsLong() : null;
    }
}
