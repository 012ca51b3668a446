package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.TransactionToken;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "commit",
        header = "Commit prepared transactions.",
        description = "Do so only when whoever prepared them will not write the same records again.")
final class CommitCommand extends AdminCommand {
    @Parameters(arity = "1..*", paramLabel = "TOKEN", description = "As 'braid transaction list' shows it.")
    List<String> texts = new ArrayList<>();

    private List<TransactionToken> tokens = List.of();

    CommitCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        tokens = checked(() -> texts.stream().map(TransactionToken::parse).toList());
    }

    @Override
    void run(Admin admin) {
        for (TransactionToken token : tokens) {
            admin.commitTransaction(token);
            out.println("Committed " + token + ".");
        }
    }
}
