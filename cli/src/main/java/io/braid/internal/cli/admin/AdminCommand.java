package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that connects, asks the cluster, and prints the answer. */
abstract class AdminCommand implements Runnable {
    @Mixin
    ServersOption cluster = new ServersOption();

    @Spec
    CommandSpec command = CommandSpec.create();

    final Terminal terminal;
    final Output out;

    AdminCommand(Terminal terminal) {
        this.terminal = terminal;
        out = terminal.out();
    }

    @Override
    public void run() {
        prepare();
        try (Braid braid = cluster.connect(terminal)) {
            run(braid.admin());
        }
    }

    /** Checks and reads what needs no cluster. */
    void prepare() {}

    abstract void run(Admin admin);

    /** Takes a wrong argument that {@code call} finds for wrong usage. */
    <T> T checked(Supplier<T> call) {
        try {
            return call.get();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage());
        }
    }

    void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }
}
