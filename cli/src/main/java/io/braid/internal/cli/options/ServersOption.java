package io.braid.internal.cli.options;

import io.braid.internal.protocol.runtime.Address;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The {@code --servers} option, as a picocli mixin. */
public final class ServersOption {
    @Option(
            names = "--servers",
            order = Integer.MAX_VALUE - 1,
            paramLabel = "HOST:PORT,...",
            defaultValue = "${env:BRAID_SERVERS:-127.0.0.1:7400}",
            converter = Checked.class,
            description = "Any nodes of the cluster. Default: BRAID_SERVERS, or else 127.0.0.1:7400.")
    private String servers = "";

    public String servers() {
        return servers;
    }

    static final class Checked implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            Converters.parse(text, Address::parseList);
            return text;
        }
    }
}
