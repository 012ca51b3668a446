package io.braid.client;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a prepared transaction to any process, for ever. {@link #toString} is the form to store. */
public final class TransactionToken implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_-]{1,64}:[1-9]\\d{0,17}");

    private final String text;

    private TransactionToken(String text) {
        this.text = text;
    }

    /**
     * The token of which {@code text} is the {@link #toString}. Throws an {@link IllegalArgumentException} if none is.
     */
    public static TransactionToken parse(String text) {
        if (!FORM.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a transaction token. One has the cluster's id, a"
                    + " colon and a number, as the list of transactions shows.");
        }
        return new TransactionToken(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TransactionToken token && text.equals(token.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
