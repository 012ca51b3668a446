package io.braid.internal.node.access;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A new certificate authority for one cluster. It needs Bouncy Castle, which a node itself does without. */
public final class Authority {
    /** Clocks differ a little. */
    private static final Duration BACKDATING = Duration.ofHours(1);

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Both are PEM. */
    public record Issued(String certificate, String key) {}

    private final KeyPair keys = newKeys();
    private final X500Name name = nameOf("Braid authority " + Long.toHexString(RANDOM.nextLong()));
    private final String certificate;

    public Authority(Duration validity) {
        certificate = sign(
                name,
                keys,
                validity,
                draft -> draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
    }

    public Issued own() {
        return new Issued(certificate, pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    }

    /** For a node that is reached at these names and IP addresses, or with none for a client. */
    public Issued issue(String subject, List<String> hosts, Duration validity) {
        KeyPair own = newKeys();
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        String signed = sign(nameOf(subject), own, validity, draft -> {
            draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
            if (hosts.isEmpty()) {
                draft.addExtension(
                        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth));
            } else {
                KeyPurposeId[] both = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
                draft.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(both))
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
        });
        return new Issued(signed, pem("PRIVATE KEY", own.getPrivate().getEncoded()));
    }

    private String sign(X500Name subject, KeyPair subjectKeys, Duration validity, Extender extender) {
        Instant now = Instant.now();
        X509v3CertificateBuilder draft = new JcaX509v3CertificateBuilder(
                name,
                new BigInteger(127, RANDOM).add(BigInteger.ONE),
                Date.from(now.minus(BACKDATING)),
                Date.from(now.plus(validity)),
                subject,
                subjectKeys.getPublic());
        try {
            JcaX509ExtensionUtils ids = new JcaX509ExtensionUtils();
            extender.extend(draft.addExtension(
                            Extension.subjectKeyIdentifier,
                            false,
                            ids.createSubjectKeyIdentifier(subjectKeys.getPublic()))
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            ids.createAuthorityKeyIdentifier(keys.getPublic())));
            return pem(
                    "CERTIFICATE",
                    draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                            .getEncoded());
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("Every Java can sign with ECDSA.", e);
        }
    }

    private static X500Name nameOf(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    private static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has the curve P-256.", e);
        }
    }

    private static String pem(String type, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + type + "-----\n" + lines + "\n-----END " + type + "-----\n";
    }

    private interface Extender {
        void extend(X509v3CertificateBuilder draft) throws IOException;
    }
}
