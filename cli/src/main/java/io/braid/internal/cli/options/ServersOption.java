package io.braid.internal.cli.options;

import io.braid.client.Braid;
import io.braid.client.Security;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.runtime.Address;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Where the cluster is and how to get in, as a picocli mixin. */
public final class ServersOption {
    @Option(
            names = "--servers",
            order = Integer.MAX_VALUE - 20,
            paramLabel = "HOST:PORT,...",
            defaultValue = "${env:BRAID_SERVERS:-127.0.0.1:7400}",
            converter = Checked.class,
            description = "Any nodes of the cluster. Default: BRAID_SERVERS, or else 127.0.0.1:7400.")
    private String servers = "";

    @Mixin
    private SecurityOptions security = new SecurityOptions();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    /** Without a handshake to allow for, a cluster that does not answer is given up sooner. */
    public static Braid connect(String servers, Security security) {
        return security.equals(Security.none()) ? Braid.connect(servers) : Braid.connect(servers, security);
    }

    public Braid connect(Terminal terminal) {
        return connect(servers, security(terminal));
    }

    public String servers() {
        return servers;
    }

    public Security security(Terminal terminal) {
        try {
            return security.resolve(terminal.environment());
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage());
        }
    }

    static final class Checked implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            Converters.parse(text, Address::parseList);
            return text;
        }
    }
}
