package io.braid.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.braid.client.Position;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSource;
import io.braid.flink.BraidSourceBuilder;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SourceBuilderTest {
    private static final String SERVERS = "127.0.0.1:7400";

    @Test
    void namesWhatIsMissing() {
        BraidSourceBuilder<String> builder = BraidSource.builder();

        refused("setServers", builder::build);
        refused("setStreams or setStreamPattern", builder.setServers(SERVERS)::build);
        refused("setDeserializer", builder.setStreams("a")::build);
        refused("setConsumerGroup", complete().setStartingOffsets(BraidOffsets.committed())::build);
        refused("setConsumerGroup", complete().setBounded(BraidOffsets.committed())::build);
    }

    @Test
    void refusesWrongValuesAtOnce() {
        Position position = new Position("a", 0, 0, 1);

        refused("host:port", () -> complete().setServers("host:port"));
        refused("at least one stream", () -> BraidSource.builder().setStreams());
        refused("a/b", () -> BraidSource.builder().setStreams("a/b"));
        refused("one list or one pattern", () -> complete().setStreamPattern(Pattern.compile("a")));
        refused("not start there", () -> complete().setStartingOffsets(BraidOffsets.sealed()));
        refused("would read nothing", () -> complete().setBounded(BraidOffsets.earliest()));
        refused("named twice", () -> BraidOffsets.at(List.of(position, position)));
        refused("discovery interval", () -> complete().setDiscoveryInterval(Duration.ofSeconds(-1)));
        refused("consumer group", () -> complete().setConsumerGroup(""));
        refused("buffer", () -> complete().setBufferBytes(1));
        refused("time-out", () -> complete().setTimeout(Duration.ZERO));
    }

    @Test
    void isBoundedOnlyWhenSetSo() {
        assertThat(complete().build().getBoundedness()).isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
        assertThat(complete().setUnbounded(BraidOffsets.latest()).build().getBoundedness())
                .isEqualTo(Boundedness.CONTINUOUS_UNBOUNDED);
        assertThat(complete().setBounded(BraidOffsets.latest()).build().getBoundedness())
                .isEqualTo(Boundedness.BOUNDED);
    }

    private static BraidSourceBuilder<String> complete() {
        return BraidSource.<String>builder()
                .setServers(SERVERS)
                .setStreams("a")
                .setValueOnlyDeserializer(new SimpleStringSchema());
    }

    private static void refused(String words, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(words);
    }
}
