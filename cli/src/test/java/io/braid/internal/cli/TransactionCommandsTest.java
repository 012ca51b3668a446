package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.TransactionToken;
import io.braid.client.TransactionalProducer;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TransactionCommandsTest {
    @Test
    void preparedTransactionsAreListedAndDecidedFromTheShell() throws IOException {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(1);
                Braid braid = Braid.connect(cluster.servers(), Duration.ofSeconds(30))) {
            Function<String, Run> run = line -> Run.braid(line, "--servers", cluster.servers());
            braid.admin().createStream("s");
            TransactionalProducer producer = braid.producer().buildTransactional("job 1");
            List<TransactionToken> tokens = new ArrayList<>();
            for (String value : List.of("kept", "dropped", "left")) {
                producer.begin();
                producer.send("s", value.getBytes(StandardCharsets.UTF_8));
                tokens.add(producer.prepare(value));
            }

            assertThat(run.apply("transaction list job --json")
                            .succeeds()
                            .json()
                            .findValuesAsText("token"))
                    .isEqualTo(tokens.stream().map(Object::toString).toList());
            assertThat(run.apply("cluster status").succeeds().text())
                    .contains("3 transactions", "'job 1', is prepared");
            assertThat(run.apply("consume s --to-end").succeeds().text()).isEmpty();
            run.apply("transaction commit " + tokens.get(0)).succeeds();
            run.apply("transaction abort " + tokens.get(1)).succeeds();
            run.apply("transaction commit " + tokens.get(1)).fails(1, "it was aborted");
            assertThat(run.apply("transaction abort --prefix job").succeeds().text())
                    .contains("1 transaction");
            assertThat(run.apply("consume s --to-end").succeeds().text()).isEqualTo("kept\n");
            assertThat(run.apply("consume s --to-end --uncommitted").succeeds().text())
                    .isEqualTo("kept\ndropped\nleft\n");
        }
    }

    @Test
    void wrongUsageNeedsNoCluster() {
        Run.braid("transaction commit seven").fails(2, "not a transaction token");
        Run.braid("transaction abort").fails(2, "TOKEN or --prefix");
    }
}
