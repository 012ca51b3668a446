package io.braid.internal.client.cluster;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.TransactionToken;

/** A transaction token is its cluster's id, a colon, and its serial there. */
public final class Tokens {
    private Tokens() {}

    public static TransactionToken of(Cluster cluster, long serial) {
        return TransactionToken.parse(cluster.clusterId() + ":" + serial);
    }

    public static long serialOf(TransactionToken token, Cluster cluster) {
        String prefix = cluster.clusterId() + ":";
        if (!token.toString().startsWith(prefix)) {
            throw new BraidException(
                    Reason.INVALID_REQUEST,
                    "The token " + token + " is of another cluster. This one's id is " + cluster.clusterId() + ".");
        }
        return Long.parseLong(token.toString().substring(prefix.length()));
    }
}
