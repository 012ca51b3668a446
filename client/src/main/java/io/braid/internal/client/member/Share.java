package io.braid.internal.client.member;

import java.util.concurrent.CompletableFuture;

/** What a member reads during one {@link Membership}. Owned by the polling thread. */
interface Share {
    /** Takes in a grant, a revocation or a unit of work. */
    void take(News news);

    /** Sees to what polls have read to its end. Returns whether there was any. */
    default boolean takeEnds() {
        return false;
    }

    /** Whether polls have returned anything that is not known to be committed. */
    boolean hasUncommitted();

    /** Whether the broker may soon hold work back until there is a commit. */
    default boolean needsCommit() {
        return false;
    }

    /** Sends what polls have returned and is not known to be committed. */
    CompletableFuture<?> commit();

    /** Stops reading a stream that has been deleted. */
    void drop(long streamId);

    /** The member is about to leave in good order. */
    default void beforeLeaving() {}

    /** Stops reading, since the membership is over. */
    void lose();
}
