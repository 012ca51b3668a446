package io.braid.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void aConfigIsImmutableAndComparedByValue() {
        StreamConfig config = StreamConfig.defaults().withStreamlets(8).withDurability(Durability.FSYNC);

        assertThat(StreamConfig.defaults().streamlets()).isEqualTo(1);
        assertThat(config)
                .isEqualTo(
                        StreamConfig.defaults().withDurability(Durability.FSYNC).withStreamlets(8))
                .hasSameHashCodeAs(config.withStreamlets(8))
                .isNotEqualTo(config.withVirtualLogs(1));
    }

    @Test
    void aValueOutOfRangeNamesTheRange() {
        assertThatThrownBy(() -> StreamConfig.defaults().withReplicas(6))
                .hasMessage("The number of replicas must be from 1 to 5, not 6.");
        assertThatThrownBy(() -> StreamConfig.defaults().withMaxRecordBytes(0))
                .hasMessage("The record limit must be from 1 B to 32 MiB, not 0 B.");
        assertThatThrownBy(() -> Start.last(-1)).hasMessageContaining("cannot be negative");
        assertThatThrownBy(() -> new Position("s", 0, 0, -1)).hasMessageContaining("cannot be negative");
        assertThatThrownBy(() -> OutgoingRecord.of(null).withTimestamp(-1)).hasMessageContaining("cannot be negative");
    }

    @Test
    void connectChecksItsArgumentsFirst() {
        assertThatThrownBy(() -> Braid.connect("localhost")).hasMessageContaining("Write HOST:PORT");
        assertThatThrownBy(() -> Braid.connect("127.0.0.1:1", Duration.ZERO))
                .hasMessage("A time-out must be from 1 ms to 365 d, not 0 s.");
    }

    @Test
    void aRecordIsBuiltWithoutChangingTheOneBefore() {
        OutgoingRecord plain = OutgoingRecord.of(new byte[1]);
        OutgoingRecord full =
                plain.withHeader("a", null).withHeader("a", new byte[] {1}).withVersion(-3);

        assertThat(plain.headers()).isEmpty();
        assertThat(full.headers()).containsExactly(Header.of("a", null), Header.of("a", new byte[] {1}));
        assertThat(full.version()).hasValue(-3);
    }

    @Test
    void aTimeBeforeTheEpochIsTheEpoch() {
        assertThat(Start.time(Instant.MIN)).isEqualTo(Start.time(Instant.EPOCH));
    }
}
