package io.braid.internal.flink.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.braid.client.Security;
import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.message.Account;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;

/** The options for TLS and a user. None holds a password, since catalogs and plans keep options as text. */
final class SecurityOptions {
    private static final ConfigOption<String> USER = text("security.user");
    private static final ConfigOption<String> PASSWORD_FILE = text("security.password-file");
    private static final ConfigOption<String> PASSWORD_VARIABLE = text("security.password-variable");
    private static final ConfigOption<String> MECHANISM = text("security.mechanism");
    private static final ConfigOption<Boolean> TLS =
            key("security.tls").booleanType().noDefaultValue();
    private static final ConfigOption<String> AUTHORITY = text("security.ca-file");
    private static final ConfigOption<String> CERTIFICATE = text("security.cert-file");
    private static final ConfigOption<String> KEY = text("security.key-file");

    static final List<ConfigOption<?>> ALL =
            List.of(USER, PASSWORD_FILE, PASSWORD_VARIABLE, MECHANISM, TLS, AUTHORITY, CERTIFICATE, KEY);

    private SecurityOptions() {}

    /** It reads no file, since a statement may be planned on a machine that has none of them. */
    static Security toSecurity(TableOptions options) {
        for (ConfigOption<String> file : List.of(PASSWORD_FILE, AUTHORITY, CERTIFICATE, KEY)) {
            options.apply(file, SecurityOptions::pathOf);
        }
        return withUser(transport(options), options);
    }

    private static Security transport(TableOptions options) {
        options.requireExactlyIf(options.has(CERTIFICATE), "a '" + CERTIFICATE.key() + "'", KEY);
        for (ConfigOption<String> file : List.of(AUTHORITY, CERTIFICATE)) {
            options.allowOnlyIf(options.find(TLS).orElse(true), "TLS, which '" + TLS.key() + "' turns off", file);
        }
        Security security = options.find(TLS).orElse(false) ? Security.none().withTls() : Security.none();
        if (options.has(AUTHORITY)) {
            security = security.withAuthority(pathOf(options.get(AUTHORITY)));
        }
        return options.has(CERTIFICATE)
                ? security.withCertificate(pathOf(options.get(CERTIFICATE)), pathOf(options.get(KEY)))
                : security;
    }

    private static Security withUser(Security security, TableOptions options) {
        for (ConfigOption<String> option : List.of(PASSWORD_FILE, PASSWORD_VARIABLE, MECHANISM)) {
            options.allowOnlyIf(options.has(USER), "a '" + USER.key() + "'", option);
        }
        if (!options.has(USER)) {
            return security;
        }
        options.requireOneOf(PASSWORD_FILE, PASSWORD_VARIABLE);
        options.apply(USER, name -> Arguments.faultless(Account.nameFault(name)));
        options.apply(
                PASSWORD_VARIABLE,
                name -> Arguments.faultless(
                        name.matches("\\w+") ? null : "It is the name of an environment variable, and not its value."));
        Security user = options.has(PASSWORD_FILE)
                ? security.withUser(options.get(USER), pathOf(options.get(PASSWORD_FILE)))
                : security.withUserFromVariable(options.get(USER), options.get(PASSWORD_VARIABLE));
        return options.find(MECHANISM)
                .map(name -> user.withMechanism(mechanismOf(name)))
                .orElse(user);
    }

    private static Security.Mechanism mechanismOf(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "SCRAM-SHA-256" -> Security.Mechanism.SCRAM_SHA_256;
            case "SCRAM-SHA-512" -> Security.Mechanism.SCRAM_SHA_512;
            default ->
                throw new ValidationException("The option '" + MECHANISM.key()
                        + "' is wrong. It is 'SCRAM-SHA-256' or 'SCRAM-SHA-512', not '" + name + "'.");
        };
    }

    private static Path pathOf(String file) {
        Arguments.faultless(file.isEmpty() ? "It is empty. Name a file." : null);
        return Path.of(file);
    }

    private static ConfigOption<String> text(String name) {
        return key(name).stringType().noDefaultValue();
    }
}
