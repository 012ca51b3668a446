package io.braid.internal.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OwnershipsTest {
    @Test
    void overlapsStrayReadsAndRepeatsAreCounted() {
        Ownerships ownerships = new Ownerships(2);
        ownerships.add("ASSIGNED 1 0 0\nASSIGNED 1 1 0\nREAD 2 0 0\nLOST 9 0 0\nREAD 9 0 1\nREAD 9 1", 20);
        ownerships.add("ASSIGNED 5 0 0\nREAD 6 0 0\nASSIGNED 19 1 0\n", 30);

        assertThat(ownerships.conflicts()).isEqualTo(2);
        assertThat(ownerships.distinctReads()).isEqualTo(2);
        assertThat(ownerships.repeatedReads()).isEqualTo(1);
    }
}
