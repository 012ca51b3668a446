package io.braid.internal.cli.options;

import io.braid.client.Security;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.protocol.access.Secrets;
import io.braid.internal.protocol.message.Account;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options and variables that give a command TLS and a user, as a picocli mixin. An option wins. */
final class SecurityOptions {
    private static final int ORDER = Integer.MAX_VALUE - 10;
    private static final String PASSWORD = "BRAID_PASSWORD";

    @Option(names = "--user", order = ORDER, paramLabel = "NAME", description = "Who logs in. Default: BRAID_USER.")
    @Nullable
    String user;

    @Option(
            names = "--password-file",
            order = ORDER + 1,
            paramLabel = "FILE",
            description = "Holds that user's password. Default: BRAID_PASSWORD_FILE, or the text of BRAID_PASSWORD.")
    @Nullable
    String passwordFile;

    @Option(
            names = "--mechanism",
            order = ORDER + 2,
            paramLabel = "NAME",
            description = "SCRAM-SHA-256 or SCRAM-SHA-512. Default: BRAID_MECHANISM, or else the former.")
    @Nullable
    String mechanism;

    @Option(
            names = "--tls",
            order = ORDER + 3,
            description = "Use TLS, which the next three options imply. Default: BRAID_TLS, true or false.")
    boolean tls;

    @Option(
            names = "--ca-file",
            order = ORDER + 4,
            paramLabel = "FILE",
            description = "The authorities to trust, as PEM. Default: BRAID_CA_FILE, or else Java's own.")
    @Nullable
    String authorityFile;

    @Option(
            names = "--cert-file",
            order = ORDER + 5,
            paramLabel = "FILE",
            description = "A client certificate, as PEM. Default: BRAID_CERT_FILE.")
    @Nullable
    String certificateFile;

    @Option(
            names = "--key-file",
            order = ORDER + 6,
            paramLabel = "FILE",
            description = "That certificate's key, as PEM. Default: BRAID_KEY_FILE.")
    @Nullable
    String keyFile;

    /** {@code source} is the option or variable that had it. */
    private record Given(String text, String source) {
        Path path() {
            return Path.of(text);
        }
    }

    /** Throws an {@link IllegalArgumentException} for wrong usage. */
    Security resolve(Map<String, String> environment) {
        return withUser(transport(environment), environment);
    }

    private Security transport(Map<String, String> environment) {
        Given authority = given(authorityFile, "--ca-file", environment, "BRAID_CA_FILE");
        Given certificate = given(certificateFile, "--cert-file", environment, "BRAID_CERT_FILE");
        Given key = given(keyFile, "--key-file", environment, "BRAID_KEY_FILE");
        requireWith(certificate, key, "--key-file or BRAID_KEY_FILE");
        requireWith(key, certificate, "--cert-file or BRAID_CERT_FILE");
        Given wanted = given(tls ? "true" : null, "--tls", environment, "BRAID_TLS");
        Security security = Security.none();
        if (wanted != null && isTrue(wanted)) {
            security = security.withTls();
        } else if (wanted != null) {
            Given file = authority != null ? authority : certificate;
            if (file != null) {
                throw new IllegalArgumentException(
                        file.source + " is for TLS, which BRAID_TLS turns off. Leave one of them out.");
            }
        }
        if (authority != null) {
            security = security.withAuthority(authority.path());
        }
        return certificate == null || key == null ? security : security.withCertificate(certificate.path(), key.path());
    }

    private Security withUser(Security security, Map<String, String> environment) {
        Given name = given(user, "--user", environment, "BRAID_USER");
        Given file = given(passwordFile, "--password-file", environment, "BRAID_PASSWORD_FILE");
        Given text = passwordFile == null ? variable(environment, PASSWORD) : null;
        Given chosen = given(mechanism, "--mechanism", environment, "BRAID_MECHANISM");
        if (file != null && text != null) {
            throw new IllegalArgumentException("Both BRAID_PASSWORD and BRAID_PASSWORD_FILE are set. Unset one.");
        }
        Given password = file != null ? file : text;
        requireWith(password, name, "--user or BRAID_USER");
        requireWith(chosen, name, "--user or BRAID_USER");
        requireWith(name, password, "--password-file, BRAID_PASSWORD_FILE or BRAID_PASSWORD");
        if (name == null) {
            return security;
        }
        String fault = Account.nameFault(name.text);
        if (fault != null) {
            throw new IllegalArgumentException(name.source + " is wrong. " + fault);
        }
        return (chosen == null ? security : security.withMechanism(mechanismOf(chosen)))
                .withUser(name.text, file == null ? Secrets.inVariable(PASSWORD, environment) : read(file.path()));
    }

    /** Once, since it may be a pipe and a command may connect several times. */
    private static String read(Path file) {
        try {
            return Secrets.inFile(file);
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    private static Security.Mechanism mechanismOf(Given name) {
        return switch (name.text.toUpperCase(Locale.ROOT)) {
            case "SCRAM-SHA-256" -> Security.Mechanism.SCRAM_SHA_256;
            case "SCRAM-SHA-512" -> Security.Mechanism.SCRAM_SHA_512;
            default -> throw new IllegalArgumentException(name.source + " must be SCRAM-SHA-256 or SCRAM-SHA-512.");
        };
    }

    private static boolean isTrue(Given flag) {
        return switch (flag.text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(flag.source + " must be true or false.");
        };
    }

    private static void requireWith(@Nullable Given given, @Nullable Given needed, String sources) {
        if (given != null && needed == null) {
            throw new IllegalArgumentException(given.source + " is not enough alone. Also give " + sources + ".");
        }
    }

    private static @Nullable Given given(
            @Nullable String value, String option, Map<String, String> environment, String variable) {
        if (value != null && value.isEmpty()) {
            throw new IllegalArgumentException(option + " is empty. Give it a value, or leave it out.");
        }
        return value == null ? variable(environment, variable) : new Given(value, option);
    }

    /** An empty one counts as unset, so that {@code BRAID_USER= braid ...} does without it. */
    private static @Nullable Given variable(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? null : new Given(value, name);
    }
}
