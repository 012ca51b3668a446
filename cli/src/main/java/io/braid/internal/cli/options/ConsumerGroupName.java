package io.braid.internal.cli.options;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Refuses what cannot name a consumer group. */
public final class ConsumerGroupName implements ITypeConverter<String> {
    @Override
    public String convert(String name) {
        String fault = ConsumerGroupRequest.nameFault(name);
        if (fault != null) {
            throw new TypeConversionException(fault);
        }
        return name;
    }
}
