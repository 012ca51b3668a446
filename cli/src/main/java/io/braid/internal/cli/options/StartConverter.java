package io.braid.internal.cli.options;

import io.braid.client.Start;
import io.braid.internal.node.view.StartText;
import picocli.CommandLine.ITypeConverter;

/** Reads a place in a lane, such as the value of {@code --from}. */
public final class StartConverter implements ITypeConverter<Start> {
    @Override
    public Start convert(String text) {
        return Converters.parse(text, StartText::parse);
    }
}
