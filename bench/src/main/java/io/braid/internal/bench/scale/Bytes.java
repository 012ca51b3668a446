package io.braid.internal.bench.scale;

import io.braid.internal.cli.options.Converters;
import io.braid.internal.protocol.Units;
import picocli.CommandLine.ITypeConverter;

/** Reads a size with a unit, for a {@code long} option. */
final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        return Converters.parse(text, Units::parseBytes);
    }
}
