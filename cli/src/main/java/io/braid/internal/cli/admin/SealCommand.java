package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "seal",
        header = "End a stream for good.",
        description = "It takes no more records, and its consumers stop at its end. This cannot be undone.")
final class SealCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = StreamName.class, description = "The stream to seal.")
    String name = "";

    SealCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void run(Admin admin) {
        out.println("Sealed stream " + name + ".\n\n" + StreamListing.offsets("END", admin.sealStream(name)));
    }
}
