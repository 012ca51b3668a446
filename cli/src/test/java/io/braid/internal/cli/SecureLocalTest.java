package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SecureLocalTest extends LocalClusters {
    @Test
    void aClusterWithTlsAndUsersResumesFromAnotherFolderAndKeepsNoSecret() throws Exception {
        Path secrets = scratch.resolve("secrets");
        braid("secure", secrets).succeeds();
        Process first = awaitReady(localIn(
                secrets.resolve("node-0"),
                "--nodes=2",
                "--port=0",
                "--set=auth.secret=file:cluster.secret",
                "--set=auth.admin-password=file:admin.password",
                "--set=tls.certificate=node.pem",
                "--set=tls.key=node.key",
                "--set=tls.authority=../ca.pem"));
        assertThat(output(first)).contains(String.join(",", nodes().findValuesAsText("kafka")), "console at https://");
        String[] admin = {
            "--servers=" + nodes().get(0).get("address").asText(),
            "--ca-file=" + secrets.resolve("ca.pem"),
            "--user=admin",
            "--password-file=" + secrets.resolve("admin.password")
        };
        braid("stream create kept", (Object[]) admin).succeeds();
        createUserFromAPipe("ann", admin);
        first.destroy();
        first.waitFor();

        awaitReady(local());

        assertThat(braid("stream list --names", (Object[]) admin).succeeds().text())
                .isEqualTo("kept\n");
        assertThat(braid("user list", (Object[]) admin).succeeds().text()).contains("ann");
        assertThat(folder().resolve("node-1.log")).content().contains("console at https://");
        for (String name : List.of("cluster.json", "local.properties", "node-0.log")) {
            assertThat(folder().resolve(name))
                    .content()
                    .doesNotContain(
                            Files.readString(secrets.resolve("admin.password")).strip(),
                            Files.readString(secrets.resolve("node-0/cluster.secret"))
                                    .strip());
        }
    }

    private void createUserFromAPipe(String name, String[] admin) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("user", "create", name, "--new-password-file", "-"));
        arguments.addAll(List.of(admin));
        Process create = start(scratch, arguments);
        try (Writer input = create.outputWriter()) {
            input.write("correct horse\n");
        }
        assertThat(create.waitFor()).as(output(create)).isZero();
    }
}
