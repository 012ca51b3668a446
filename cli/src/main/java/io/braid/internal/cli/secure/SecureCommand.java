package io.braid.internal.cli.secure;

import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.access.Authority;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.util.IPAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** Writes what docker/compose-secure.yaml and its clients read. */
@Command(
        name = "secure",
        header = "Write the certificates and secrets of a cluster with TLS and users.",
        description =
                "They fit docker/compose-secure.yaml and 'braid local'. It needs no cluster, and never overwrites.")
public final class SecureCommand implements Runnable {
    private static final List<String> NODES = List.of("node-0", "node-1", "node-2");
    private static final Duration AUTHORITY_VALIDITY = Duration.ofDays(3650);
    private static final Duration VALIDITY = Duration.ofDays(730);
    private static final int SECRET_BYTES = 32;
    private static final int PASSWORD_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    @Parameters(paramLabel = "DIR", description = "A new or empty folder, which only you will be able to enter.")
    Path directory = Path.of("");

    @Option(
            names = "--hosts",
            paramLabel = "HOST",
            split = ",",
            converter = Host.class,
            description = "More names and IP addresses for every node's certificate, beside node-ID, localhost and"
                    + " 127.0.0.1.")
    List<String> hosts = new ArrayList<>();

    private final Output out;

    SecureCommand(Terminal terminal) {
        out = terminal.out();
    }

    @Override
    public void run() {
        Path path = directory.toAbsolutePath().normalize();
        try {
            fill(SecretFolder.create(path));
        } catch (IOException e) {
            throw CommandException.of("write to " + path, e);
        }
        out.println(String.join(
                "\n",
                "Wrote an authority, certificates that last until "
                        + LocalDate.now(ZoneOffset.UTC).plusDays(VALIDITY.toDays())
                        + ", the cluster's secret and admin's password.",
                "Only the mode of " + path + " keeps other users from the nodes' keys, so leave it at 700.",
                "",
                "The commands below need this in their shell:",
                "  export SECURE_DIR=" + quoted(path),
                "",
                "Start the cluster, in Braid's source tree:",
                "  docker compose -f docker/compose-secure.yaml up --detach --wait",
                "",
                "Or on this machine, in that folder:",
                "  braid local --dir ../braid-local --set auth.secret=file:node-0/cluster.secret \\",
                "    --set auth.admin-password=file:admin.password --set tls.authority=ca.pem \\",
                "    --set tls.certificate=node-0/node.pem --set tls.key=node-0/node.key",
                "",
                "Log in as admin, and let a user in:",
                "  export BRAID_CA_FILE=\"$SECURE_DIR/ca.pem\"",
                "  export BRAID_USER=admin BRAID_PASSWORD_FILE=\"$SECURE_DIR/admin.password\"",
                "  braid user create alice --new-password-file -",
                "  braid acl grant alice create,read,write --stream orders"));
    }

    private void fill(SecretFolder folder) throws IOException {
        Authority authority = new Authority(AUTHORITY_VALIDITY);
        Authority.Issued own = authority.own();
        Authority.Issued client = authority.issue("client", List.of(), VALIDITY);
        String secret = randomLine(SECRET_BYTES);
        String password = randomLine(PASSWORD_BYTES);
        folder.writeReadable(".gitignore", "*\n");
        folder.writeReadable("ca.pem", own.certificate());
        folder.writeSecret("ca.key", own.key());
        folder.writeReadable("client.pem", client.certificate());
        folder.writeSecret("client.key", client.key());
        folder.writeSecret("admin.password", password);
        for (String node : NODES) {
            List<String> names = Stream.concat(Stream.of(node, "localhost", "127.0.0.1"), hosts.stream())
                    .distinct()
                    .toList();
            Authority.Issued issued = authority.issue(node, names, VALIDITY);
            folder.createMountable(node);
            folder.writeReadable(node + "/ca.pem", own.certificate());
            folder.writeReadable(node + "/node.pem", issued.certificate());
            folder.writeReadable(node + "/node.key", issued.key());
            folder.writeReadable(node + "/cluster.secret", secret);
            folder.writeReadable(node + "/admin.password", password);
        }
    }

    private static String randomLine(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random) + "\n";
    }

    private static String quoted(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    static final class Host implements ITypeConverter<String> {
        private static final String LABEL = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?";

        /** Digits and dots alone would be a mistyped address. */
        private static final Pattern NAME =
                Pattern.compile("(?=.{1,253}$)(?![\\d.]+$)(\\*\\.)?" + LABEL + "(\\." + LABEL + ")*");

        @Override
        public String convert(String text) {
            if (!IPAddress.isValid(text) && !NAME.matcher(text).matches()) {
                throw new TypeConversionException(
                        "'" + text + "' is neither a host name nor an IP address. Write one without a port.");
            }
            return text;
        }
    }
}
