package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureTest {
    @TempDir
    Path scratch;

    @Test
    void onlyTheOwnerGetsInAndEachNodesFolderSuitsAContainer() throws Exception {
        Path folder = Files.createDirectory(scratch.resolve("ann's secrets"));

        String advice = braid("secure --hosts braid.example,10.0.0.1,::1", folder)
                .succeeds()
                .text();

        assertThat(advice)
                .contains("SECURE_DIR='" + scratch + "/ann'\\''s secrets'")
                .doesNotContain(
                        Files.readString(folder.resolve("admin.password")).strip());
        assertThat(mode(folder)).isEqualTo("rwx------");
        for (String secret : new String[] {"ca.key", "client.key", "admin.password"}) {
            assertThat(mode(folder.resolve(secret))).isEqualTo("rw-------");
        }
        Path node = folder.resolve("node-2");
        assertThat(mode(node)).isEqualTo("rwxr-xr-x");
        try (Stream<Path> files = Files.list(node)) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(mode(file)).isEqualTo("rw-r--r--"))
                    .extracting(file -> file.getFileName().toString())
                    .containsExactlyInAnyOrder("ca.pem", "node.pem", "node.key", "cluster.secret", "admin.password");
        }
        X509Certificate own = certificate(node.resolve("node.pem"));
        own.verify(certificate(folder.resolve("ca.pem")).getPublicKey());
        assertThat(own.getSubjectAlternativeNames())
                .extracting(name -> name.get(1).toString())
                .containsExactly("node-2", "localhost", "127.0.0.1", "braid.example", "10.0.0.1", "0:0:0:0:0:0:0:1");
    }

    @Test
    void aFolderThatHoldsAnythingIsLeftAsItIs() throws IOException {
        Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path key = Files.writeString(scratch.resolve("ca.key"), "mine");

        braid("secure", scratch).fails(1, "is not empty");
        braid("secure", key).fails(1, "is a file");

        assertThat(key).hasContent("mine");
        assertThat(mode(scratch)).isEqualTo("rwxr-xr-x");
    }

    @Test
    void aWrongHostIsFoundBeforeAnythingIsWritten() {
        for (String host : new String[] {"a:7400", "10.0.0.256", "a..b", "https://a"}) {
            braid("secure --hosts " + host, scratch.resolve("new")).fails(2, "neither a host name");
        }
        assertThat(scratch).isEmptyDirectory();
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private static X509Certificate certificate(Path file) throws Exception {
        try (InputStream in = Files.newInputStream(file)) {
            return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
        }
    }
}
