package io.braid.internal.node.settings;

import io.braid.internal.node.access.NodeSecurity;
import io.braid.internal.protocol.access.Secrets;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Tls;
import io.braid.internal.protocol.tls.TlsFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Checks the settings of {@link SecurityKeys} against each other, and reads the files and variables that they name. */
final class SecurityLoader {
    private final SettingsLoader given;

    SecurityLoader(SettingsLoader given) {
        this.given = given;
    }

    /** {@code ports} has each address that the node listens on, by the key of its setting. */
    NodeSecurity load(Map<String, Address> ports) {
        requireWith(SecurityKeys.ADMIN_PASSWORD, SecurityKeys.SECRET);
        requireWith(SecurityKeys.CERTIFICATE, SecurityKeys.KEY);
        requireWith(SecurityKeys.KEY, SecurityKeys.CERTIFICATE);
        requireWith(SecurityKeys.AUTHORITY, SecurityKeys.CERTIFICATE);
        if (given.get(SecurityKeys.CLIENT_CERTIFICATES)) {
            requireWith(SecurityKeys.CLIENT_CERTIFICATES, SecurityKeys.AUTHORITY);
        }
        String secret = read(SecurityKeys.SECRET);
        String adminPassword = read(SecurityKeys.ADMIN_PASSWORD);
        if (secret == null) {
            requireHarmless(ports);
        } else if (given.get(SecurityKeys.ALLOW_ANYONE)) {
            throw given.wrong(SecurityKeys.ALLOW_ANYONE, "It contradicts auth.secret. Remove one of them.");
        } else if (secret.length() < SecurityKeys.LEAST_SECRET_LENGTH || secret.equals(adminPassword)) {
            throw given.wrong(
                    SecurityKeys.SECRET,
                    "The secret needs " + SecurityKeys.LEAST_SECRET_LENGTH + " characters, and must be no password as"
                            + " well. Make one with 'openssl rand -hex 32'.");
        }
        return new NodeSecurity(tls(), secret, adminPassword);
    }

    private void requireHarmless(Map<String, Address> ports) {
        ports.forEach((key, address) -> {
            if (!given.get(SecurityKeys.ALLOW_ANYONE) && !isLoopback(address)) {
                throw new SettingsException("With " + key + "=" + address + ", other machines could read and delete"
                        + " everything. Set auth.secret, as docs/security.md shows, or auth.allow-anyone=true if that"
                        + " is wanted.");
            }
        });
    }

    private static boolean isLoopback(Address address) {
        try {
            return Stream.of(InetAddress.getAllByName(address.host())).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private @Nullable Tls tls() {
        Path certificate = given.find(SecurityKeys.CERTIFICATE).orElse(null);
        if (certificate == null) {
            return null;
        }
        TlsFiles files =
                new TlsFiles(given.find(SecurityKeys.AUTHORITY).orElse(null), certificate, given.get(SecurityKeys.KEY));
        try {
            Tls tls = new Tls(files, given.get(SecurityKeys.CLIENT_CERTIFICATES));
            if (given.find(SecurityKeys.AUTHORITY).isEmpty() && !isTrustedByJava(certificate)) {
                throw given.wrong(
                        SecurityKeys.CERTIFICATE,
                        "Java does not trust it, so no node would. Set tls.authority to its authority's file.");
            }
            return tls;
        } catch (IllegalArgumentException e) {
            throw new SettingsException(
                    "One of tls.certificate, tls.key and tls.authority is wrong. " + e.getMessage());
        }
    }

    private static boolean isTrustedByJava(Path certificate) {
        try (InputStream in = Files.newInputStream(certificate)) {
            X509Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(X509Certificate[]::new);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init((KeyStore) null);
            ((X509TrustManager) trust.getTrustManagers()[0]).checkServerTrusted(chain, "UNKNOWN");
            return true;
        } catch (IOException | GeneralSecurityException e) {
            return false;
        }
    }

    private @Nullable String read(Setting<String> setting) {
        String place = given.find(setting).orElse(null);
        if (place == null) {
            return null;
        }
        String name = place.substring(place.indexOf(':') + 1);
        try {
            return place.startsWith("env:")
                    ? Secrets.inVariable(name, System.getenv())
                    : Secrets.inFile(Parsers.file(name));
        } catch (IllegalArgumentException e) {
            throw given.wrong(setting, String.valueOf(e.getMessage()));
        }
    }

    private void requireWith(Setting<?> setting, Setting<?> needed) {
        if (given.find(setting).isPresent() && given.find(needed).isEmpty()) {
            throw given.wrong(setting, "It has no effect alone. Also set " + needed.key() + ".");
        }
    }
}
