package io.braid.internal.node.http;

import io.braid.internal.protocol.access.User;
import java.util.List;
import java.util.Map;

/** A request's parameters. A wrong one throws an {@link IllegalArgumentException} whose message is fit for users. */
public record Query(User user, Map<String, List<String>> parameters) {
    /** So that none is accepted and then ignored. */
    public void allowOnly(List<String> names) {
        parameters.forEach((name, values) -> {
            if (!names.contains(name)) {
                throw new IllegalArgumentException("There is no parameter '" + name + "' here. "
                        + (names.isEmpty() ? "This route takes none." : "Use " + String.join(", ", names) + "."));
            }
            if (values.size() > 1) {
                throw new IllegalArgumentException("The parameter '" + name + "' is given twice.");
            }
        });
    }

    public String text(String name) {
        if (!parameters.containsKey(name)) {
            throw new IllegalArgumentException("The parameter '" + name + "' is missing.");
        }
        return text(name, "");
    }

    public String text(String name, String otherwise) {
        return parameters.getOrDefault(name, List.of(otherwise)).get(0);
    }

    public int number(String name, int otherwise, int least, int most) {
        String text = text(name, Integer.toString(otherwise));
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw new IllegalArgumentException("The parameter '" + name + "' must be a number from " + least + " to "
                    + most + ", not '" + text + "'.");
        }
        return Integer.parseInt(text);
    }
}
