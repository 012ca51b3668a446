package io.braid.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({"512,512", "64KiB,65536", "64kib,65536", "1.5 GB,1500000000", "128M,134217728", "' 2TiB ',2199023255552"
    })
    void readsSizesInAnyLetterCase(String text, long bytes) {
        assertThat(Units.parseBytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"0,PT0S", "500ms,PT0.5S", "30S,PT30S", "5m,PT5M", "1.5h,PT1H30M", "7D,PT168H"})
    void readsTimes(String text, Duration time) {
        assertThat(Units.parseDuration(text)).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1,5GB", "ten", "1 parsec", "9999999999999TiB"})
    void refusesWhatIsNoSizeAndQuotesIt(String text) {
        assertThatThrownBy(() -> Units.parseBytes(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("'" + text + "'");
    }

    @Test
    void aTimeNeedsItsUnit() {
        assertThatThrownBy(() -> Units.parseDuration("30")).hasMessageContaining("with a unit");
    }

    @Test
    void aFormattedSizeReadsBackCloseToItself() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long bytes = random.nextLong(1L << random.nextInt(1, 50));
            assertThat((double) Units.parseBytes(Units.formatBytes(bytes))).isBetween(bytes * 0.95, bytes * 1.05);
        }
    }
}
