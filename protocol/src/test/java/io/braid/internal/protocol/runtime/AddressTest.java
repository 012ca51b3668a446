package io.braid.internal.protocol.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:7400", "node-1.example:0", "[::1]:65535"})
    void printsAsItWasWritten(String text) {
        assertThat(Address.parse(text)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "host", "host:", ":7400", "host:65536", "http://host:1", "::1:7400", "a:1,"})
    void refusesWhatIsNoAddress(String text) {
        assertThatThrownBy(() -> Address.parseList(text)).hasMessageContaining("HOST:PORT");
    }
}
