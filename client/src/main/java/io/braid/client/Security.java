package io.braid.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;
import io.braid.internal.client.SecuritySettings;
import io.braid.internal.protocol.access.Scram;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a client checks the cluster and proves who it is. It is immutable. Files and variables are read where the client
 * connects, so a serialized copy has no password unless it was given one as text.
 *
 * <pre>{@code
 * Security.none().withAuthority(Path.of("ca.pem")).withUser("orders", Path.of("orders.password"))
 * }</pre>
 *
 * @serial exclude
 */
@SuppressWarnings("InvalidBlockTag") // Without the tag, Javadoc fails on the field's internal type.
public final class Security implements Serializable {
    private static final long serialVersionUID = 1;

    /** A cluster takes both for every user. */
    public enum Mechanism {
        SCRAM_SHA_256,
        SCRAM_SHA_512
    }

    private final SecuritySettings settings;

    private Security(SecuritySettings settings) {
        this.settings = settings;
    }

    /** No TLS and no user. */
    public static Security none() {
        return new Security(SecuritySettings.NONE);
    }

    /** Uses TLS. Unless {@link #withAuthority} names others, it trusts the authorities that the JVM does. */
    public Security withTls() {
        return new Security(settings.withTls(settings.authority(), settings.certificate(), settings.key()));
    }

    /** Uses TLS, and trusts only the certificates in this PEM file. */
    public Security withAuthority(Path file) {
        return new Security(settings.withTls(file.toString(), settings.certificate(), settings.key()));
    }

    /** Uses TLS, and shows a client certificate. Both are PEM files, and the key is unencrypted PKCS #8. */
    public Security withCertificate(Path certificate, Path key) {
        return new Security(settings.withTls(settings.authority(), certificate.toString(), key.toString()));
    }

    /** Logs in with a password of 8 to 256 printable ASCII characters. */
    public Security withUser(String user, String password) {
        Arguments.faultless(Scram.passwordFault(password));
        return new Security(settings.withUser(user, SecuritySettings.Source.TEXT, password));
    }

    /** Logs in with the password in a file. A line break at its end does not count. */
    public Security withUser(String user, Path passwordFile) {
        return new Security(settings.withUser(user, SecuritySettings.Source.FILE, passwordFile.toString()));
    }

    /** Logs in with the password in an environment variable. */
    public Security withUserFromVariable(String user, String passwordVariable) {
        return new Security(
                settings.withUser(user, SecuritySettings.Source.VARIABLE, requireNonNull(passwordVariable)));
    }

    /** The default is SCRAM-SHA-256. */
    public Security withMechanism(Mechanism mechanism) {
        return new Security(settings.withMechanism(mechanism.name().replace('_', '-')));
    }

    SecuritySettings settings() {
        return settings;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Security security && settings.equals(security.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
    }

    /** It never has the password. */
    @Override
    public String toString() {
        return settings.toString();
    }
}
