package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.StreamInfo;
import io.braid.internal.cli.format.Json;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "list", header = "List streams, in order of name.")
final class ListCommand extends AdminCommand {
    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "List only the names that begin with this.")
    String prefix = "";

    @Mixin
    JsonOption json = new JsonOption();

    ListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<StreamInfo> streams = admin.listStreams(prefix);
        out.println(
                json.isWanted()
                        ? Json.format(streams.stream().map(StreamListing::json).toList())
                        : StreamListing.table(streams).toString());
    }
}
