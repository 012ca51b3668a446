package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.TransactionInfo;
import io.braid.client.TransactionToken;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.ClusterJson;
import io.braid.internal.node.view.Json;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "list", header = "List the transactions that are open or prepared.", sortOptions = false)
final class ListTransactionsCommand extends AdminCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PREFIX",
            description = "List only the transactional ids that begin with this.")
    String prefix = "";

    @Mixin
    JsonOption json = new JsonOption();

    ListTransactionsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        List<TransactionInfo> transactions = admin.listTransactions(prefix);
        Table table = new Table().row("TRANSACTIONAL ID", "STATE", "AGE", "TOKEN", "NOTE");
        for (TransactionInfo each : transactions) {
            table.row(
                    each.transactionalId(),
                    ClusterJson.state(each),
                    Words.age(each.age()),
                    each.token().map(TransactionToken::toString).orElse("-"),
                    each.note().isEmpty() ? "-" : each.note());
        }
        out.println(
                json.isWanted()
                        ? Json.format(transactions.stream().map(ClusterJson::of).toList())
                        : table.toString());
    }
}
