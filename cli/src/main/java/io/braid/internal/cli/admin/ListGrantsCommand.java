package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Resource;
import io.braid.client.UserInfo;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.options.UserName;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "list", header = "List what users have been granted.", sortOptions = false)
final class ListGrantsCommand extends AdminCommand {
    @Parameters(arity = "0..1", paramLabel = "USER", converter = UserName.class, description = "Only this user's.")
    @Nullable
    String name;

    @Mixin
    JsonOption json = new JsonOption();

    ListGrantsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<UserInfo> users =
                name == null ? admin.users().list() : List.of(admin.users().describe(name));
        Table table = new Table().row("USER", "PERMISSIONS", "ON");
        List<Json> grants = new ArrayList<>();
        for (UserInfo user : users) {
            for (Access access : Access.of(user)) {
                Resource resource = access.resource();
                table.row(user.name(), String.join(",", access.words()), access.place());
                grants.add(new Json()
                        .with("user", user.name())
                        .with("permissions", access.words())
                        .with("kind", resource.kind().name().toLowerCase(Locale.ROOT))
                        .with("name", resource.name())
                        .with("prefix", resource.prefix()));
            }
        }
        out.println(json.isWanted() ? Json.format(grants) : table.toString());
    }
}
