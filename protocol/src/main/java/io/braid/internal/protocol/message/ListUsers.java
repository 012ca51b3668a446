package io.braid.internal.protocol.message;

import java.util.List;

/** Lists, in order of name, up to {@code limit} users from the name {@code from} on. */
public record ListUsers(String from, int limit) implements Request<ListUsers.Result> {
    public record Result(long version, List<Account> users, boolean more) {}
}
