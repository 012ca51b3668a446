package io.braid.internal.client;

import io.braid.client.BraidException;
import io.braid.client.Security;
import io.braid.internal.protocol.access.Login;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.Secrets;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import io.braid.internal.protocol.tls.TlsFiles;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Security} was told. A text is empty where it was not.
 *
 * @param password the password, or where it is kept
 */
public record SecuritySettings(
        boolean tls,
        String authority,
        String certificate,
        String key,
        String user,
        Source source,
        String password,
        String mechanism)
        implements Serializable {
    public static final SecuritySettings NONE =
            new SecuritySettings(false, "", "", "", "", Source.TEXT, "", Scram.SHA_256);

    public enum Source {
        TEXT,
        FILE,
        VARIABLE
    }

    public SecuritySettings withTls(String authorityFile, String certificateFile, String keyFile) {
        return new SecuritySettings(true, authorityFile, certificateFile, keyFile, user, source, password, mechanism);
    }

    public SecuritySettings withUser(String name, Source kept, String secret) {
        Arguments.faultless(Account.nameFault(name));
        return new SecuritySettings(tls, authority, certificate, key, name, kept, secret, mechanism);
    }

    public SecuritySettings withMechanism(String name) {
        return new SecuritySettings(tls, authority, certificate, key, user, source, password, name);
    }

    /** Reads the files and the variable. */
    public Credentials load() {
        try {
            return new Credentials(
                    tls ? new Tls(new TlsFiles(pathOf(authority), pathOf(certificate), pathOf(key)), false) : null,
                    user.isEmpty() ? null : Login.of(mechanism, user, readPassword()));
        } catch (IllegalArgumentException e) {
            throw new BraidException(BraidException.Reason.NOT_AUTHENTICATED, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return (user.isEmpty() ? "no user" : "the user " + user) + (tls ? " over TLS" : " without TLS");
    }

    private String readPassword() {
        return switch (source) {
            case TEXT -> password;
            case FILE -> Secrets.inFile(Path.of(password));
            case VARIABLE -> Secrets.inVariable(password, System.getenv());
        };
    }

    private static @Nullable Path pathOf(String file) {
        return file.isEmpty() ? null : Path.of(file);
    }
}
