package io.braid.internal.protocol.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host, not yet resolved, and a port. */
public record Address(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]+)):(\\d{1,5})");

    /** Throws an {@link IllegalArgumentException} whose message is fit for users. */
    public static Address parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches() || Integer.parseInt(form.group(3)) > 0xFFFF) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not an address. Write HOST:PORT, such as 127.0.0.1:7400.");
        }
        return new Address(form.group(1) != null ? form.group(1) : form.group(2), Integer.parseInt(form.group(3)));
    }

    /** Parses one or more addresses with commas between them. */
    public static List<Address> parseList(String text) {
        return Arrays.stream(text.split(",", -1)).map(Address::parse).toList();
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
