package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.TransactionToken;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "abort",
        header = "Abort prepared transactions, or all of some transactional ids.",
        description = "This cannot be undone. A job that later tries to commit one of them fails.",
        sortOptions = false)
final class AbortCommand extends AdminCommand {
    @Parameters(arity = "0..*", paramLabel = "TOKEN", description = "As 'braid transaction list' shows it.")
    List<String> texts = new ArrayList<>();

    @Option(
            names = "--prefix",
            paramLabel = "PREFIX",
            description = "Instead: fence the producers whose transactional ids begin with this, and abort their open"
                    + " and prepared transactions.")
    @Nullable
    String prefix;

    private List<TransactionToken> tokens = List.of();

    AbortCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        require(texts.isEmpty() != (prefix == null), "Give either a TOKEN or --prefix.");
        tokens = checked(() -> texts.stream().map(TransactionToken::parse).toList());
    }

    @Override
    void run(Admin admin) {
        String ids = prefix;
        if (ids != null) {
            out.println("Aborted " + Words.count(checked(() -> admin.abortTransactions(ids)), "transaction") + ".");
        }
        for (TransactionToken token : tokens) {
            admin.abortTransaction(token);
            out.println("Aborted " + token + ".");
        }
    }
}
