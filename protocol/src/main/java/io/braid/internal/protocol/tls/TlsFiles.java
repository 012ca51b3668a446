package io.braid.internal.protocol.tls;

import io.braid.internal.protocol.access.Secrets;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of one side of TLS.
 *
 * @param authority the certificates that are trusted, or null for those that the JVM trusts
 * @param certificate with {@code key}, this side's own chain, or null for none
 */
public record TlsFiles(
        @Nullable Path authority,
        @Nullable Path certificate,
        @Nullable Path key) {
    private static final int MAX_BYTES = 4 << 20;
    private static final byte[] SAMPLE = {1};

    /** The contents, in the order of the components. An absent file is empty. */
    byte[][] read() {
        return Arrays.asList(authority, certificate, key).stream()
                .map(file -> file == null ? new byte[0] : Secrets.read(file, MAX_BYTES))
                .toArray(byte[][]::new);
    }

    /** Throws an {@link IllegalArgumentException} whose message is fit for users. */
    SslContextBuilder builder(byte[][] contents, boolean server) {
        SslContextBuilder builder = SslContextBuilder.forClient();
        if (certificate != null && key != null) {
            X509Certificate[] chain = certificates(certificate, contents[1]);
            PrivateKey own = privateKey(key, contents[2], chain[0]);
            builder = server ? SslContextBuilder.forServer(own, chain) : builder.keyManager(own, chain);
        }
        if (authority != null) {
            builder.trustManager(certificates(authority, contents[0]));
        }
        return builder.sslProvider(SslProvider.JDK).protocols("TLSv1.3", "TLSv1.2");
    }

    private static X509Certificate[] certificates(Path file, byte[] content) {
        try {
            return Pem.certificates(content);
        } catch (CertificateException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The file " + file + " does not hold certificates in PEM form.", e);
        }
    }

    /** A renewal replaces the two files one after the other, and a pair from between would fail every handshake. */
    private PrivateKey privateKey(Path file, byte[] content, X509Certificate own) {
        PrivateKey read;
        try {
            // With Bouncy Castle on the class path, Netty gives keys that the JDK's TLS cannot use.
            PrivateKey any = Pem.privateKey(content);
            read = KeyFactory.getInstance(any instanceof RSAKey ? "RSA" : "EC")
                    .generatePrivate(new PKCS8EncodedKeySpec(any.getEncoded()));
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The file " + file + " does not hold an unencrypted RSA or EC key in PEM"
                    + " form. Convert it with 'openssl pkcs8 -topk8 -nocrypt'.");
        }
        if (!belongTogether(read, own.getPublicKey())) {
            throw new IllegalArgumentException(
                    "The key in " + file + " is not that of the first certificate in " + certificate + ".");
        }
        return read;
    }

    private static boolean belongTogether(PrivateKey privateKey, PublicKey publicKey) {
        try {
            Signature signature =
                    Signature.getInstance(publicKey.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
            signature.initSign(privateKey);
            signature.update(SAMPLE);
            byte[] signed = signature.sign();
            signature.initVerify(publicKey);
            signature.update(SAMPLE);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** Netty offers its readers of PEM only to a subclass. */
    private abstract static class Pem extends SslContext {
        static X509Certificate[] certificates(byte[] pem) throws CertificateException {
            return toX509Certificates(new ByteArrayInputStream(pem));
        }

        static PrivateKey privateKey(byte[] pem) throws GeneralSecurityException, IOException {
            return toPrivateKey(new ByteArrayInputStream(pem), null);
        }
    }
}
