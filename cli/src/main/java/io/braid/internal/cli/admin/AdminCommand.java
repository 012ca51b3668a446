package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.util.Collection;
import picocli.CommandLine.Mixin;

/** A command that connects, asks the cluster, and prints the answer. */
abstract class AdminCommand implements Runnable {
    @Mixin
    ServersOption cluster = new ServersOption();

    final Output out;

    AdminCommand(Terminal terminal) {
        out = terminal.out();
    }

    @Override
    public void run() {
        try (Braid braid = Braid.connect(cluster.servers())) {
            run(braid.admin());
        }
    }

    abstract void run(Admin admin);

    static String streams(Collection<String> names) {
        return names.size() == 1 ? "stream " + names.iterator().next() : Words.count(names.size(), "stream");
    }
}
