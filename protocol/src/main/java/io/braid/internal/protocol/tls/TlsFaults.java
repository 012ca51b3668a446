package io.braid.internal.protocol.tls;

import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Puts a failed handshake into words for its caller. */
public final class TlsFaults {
    private TlsFaults() {}

    /** Null when it is no refusal, but a broken connection. */
    public static @Nullable String explain(SSLException fault) {
        if (fault instanceof NotSslRecordException) {
            return "it does not speak TLS. Connect without TLS, or set tls.certificate on the node";
        }
        String text = String.valueOf(fault.getMessage());
        boolean aboutCertificate = false;
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateExpiredException || cause instanceof CertificateNotYetValidException) {
                return "its TLS certificate has expired, or is not valid yet";
            }
            aboutCertificate |= cause instanceof CertificateException;
        }
        if (aboutCertificate) {
            return text.contains("No subject alternative") || text.contains("No name matching")
                    ? "its TLS certificate is not for that host name. Use a name that the certificate lists"
                    : "its TLS certificate is from an unknown authority. Give the file of the cluster's authority";
        }
        if (text.matches("(?s).*fatal alert: (.*certificate.*|unknown_ca)")) {
            return "it wants a client certificate from an authority that it trusts, and was shown none such";
        }
        return text.matches("(?s).*fatal alert: (handshake_failure|protocol_version)")
                ? "it has refused the TLS handshake. It may want a client certificate"
                : null;
    }
}
