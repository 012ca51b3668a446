package io.braid.client;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A named value that travels with a record. The array is not copied. Names may repeat within a record. */
public final class Header {
    private final String name;
    private final byte @Nullable [] value;

    private Header(String name, byte @Nullable [] value) {
        this.name = requireNonNull(name, "name");
        this.value = value;
    }

    public static Header of(String name, byte @Nullable [] value) {
        return new Header(name, value);
    }

    public String name() {
        return name;
    }

    public byte @Nullable [] value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Header header && name.equals(header.name) && Arrays.equals(value, header.value);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + Arrays.hashCode(value);
    }

    @Override
    public String toString() {
        return name + (value == null ? " (no value)" : " (" + value.length + " bytes)");
    }
}
