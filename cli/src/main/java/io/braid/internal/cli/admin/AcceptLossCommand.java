package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "accept-loss",
        header = "Give up the records that no running node has, so that their streams can go on.",
        description = "Without --yes, it only lists what would be given up.")
final class AcceptLossCommand extends AdminCommand {
    @Option(names = "--yes", description = "Give the records up. This cannot be undone.")
    boolean confirmed;

    @Mixin
    JsonOption json = new JsonOption();

    AcceptLossCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<String> losses = confirmed ? admin.acceptLosses() : admin.previewLosses();
        out.println(
                json.isWanted()
                        ? Json.format(new Json()
                                .with("accepted", confirmed && !losses.isEmpty())
                                .with("losses", losses))
                        : text(losses));
    }

    private String text(List<String> losses) {
        if (losses.isEmpty()) {
            return "There is nothing to give up.";
        }
        return confirmed
                ? Words.list("Given up", losses)
                : Words.list("This would be given up for good", losses)
                        + "\nNothing has changed. Bring the missing nodes back if you can, or else add --yes.";
    }
}
