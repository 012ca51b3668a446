package io.braid.internal.cli.options;

import io.braid.internal.protocol.message.Account;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Makes a name that no managed user can have a usage error. */
public final class UserName implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
        String fault = text.equals(Account.ADMIN) ? Account.BUILT_IN : Account.nameFault(text);
        if (fault != null) {
            throw new TypeConversionException(fault);
        }
        return text;
    }
}
