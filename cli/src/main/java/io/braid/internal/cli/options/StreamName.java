package io.braid.internal.cli.options;

import io.braid.internal.protocol.Limits;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Refuses a name that no stream can have, before any cluster is asked. */
public final class StreamName implements ITypeConverter<String> {
    @Override
    public String convert(String name) {
        String fault = Limits.nameFault(name);
        if (fault != null) {
            throw new TypeConversionException(fault);
        }
        return name;
    }
}
