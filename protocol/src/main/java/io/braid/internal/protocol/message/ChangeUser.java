package io.braid.internal.protocol.message;

/**
 * Creates, replaces or deletes a user. The answer waits until the nodes that are up know. The change is not made if the
 * user has changed since {@code seenVersion}, so a late copy undoes nothing.
 *
 * @param requestId random, and the same in a retry
 * @param seenVersion from {@link ListUsers}
 * @param account without verifiers, the password stays
 */
public record ChangeUser(long requestId, long seenVersion, Account account, boolean delete)
        implements Request<ChangeUser.Result> {
    public record Result(boolean made) {}
}
