package io.braid.internal.cli;

import io.braid.internal.cli.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        header = "Print a script that completes braid's commands and options.",
        description = "It is for bash and zsh. To load it: eval \"$(braid completion)\"")
final class CompletionCommand implements Runnable {
    private final Terminal terminal;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.out().println(AutoComplete.bash("braid", Main.commandLine(terminal)));
    }
}
