package io.braid.internal.flink.sink;

import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import java.io.Serializable;
import java.util.regex.Pattern;

/** One sink's ids, {@code PREFIX/INDEX}. An index has no slash, so no two prefixes share an id. */
public record TransactionalIds(String prefix) implements Serializable {
    /** As an index: the id is not one of these. */
    static final int FOREIGN = -1;

    private static final int MAX_PREFIX_LENGTH = 240;
    private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

    public TransactionalIds {
        Arguments.inRange("The length of a transactional id prefix", prefix.length(), 1, MAX_PREFIX_LENGTH);
        Arguments.faultless(ClaimTransactionalId.idFault(prefix));
    }

    /** What all the ids begin with. Those of a longer prefix may too. */
    String stem() {
        return prefix + "/";
    }

    String idOf(int index) {
        return stem() + index;
    }

    int indexOf(String id) {
        String rest = id.startsWith(stem()) ? id.substring(stem().length()) : "";
        return INDEX.matcher(rest).matches() ? Integer.parseInt(rest) : FOREIGN;
    }
}
