package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.Verifier;
import io.braid.internal.protocol.message.WatchAccounts;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The users, with their passwords' verifiers and their permissions. */
final class Accounts {
    static final int MAX_USERS = 10_000;
    static final int MAX_GRANTS = 50_000;

    private static final int PAGE_USERS = 1000;
    private static final int MAX_KEY_BYTES = 64;

    /** {@code requestId} is that of the last change. It is stored. */
    record Row(Account account, long version, long requestId) {}

    /** It is stored. */
    record Versions(long last, long lastDeletion, long lastDeletionRequestId) {}

    private final NavigableMap<String, Row> byName = new TreeMap<>();
    private Versions versions = new Versions(0, 0, 0);
    private int grants;

    long version() {
        return versions.last;
    }

    Versions versions() {
        return versions;
    }

    Collection<Row> rows() {
        return byName.values();
    }

    void load(Versions stored) {
        versions = stored;
    }

    void put(Row row) {
        grants += row.account.grants().size() - grantsOf(byName.put(row.account.name(), row));
    }

    /** Throws {@link Refused} unless the request is sound, whatever the state. */
    static void check(ChangeUser request) {
        Account account = request.account();
        require(Account.nameFault(account.name()));
        if (account.name().equals(Account.ADMIN)) {
            require(Account.BUILT_IN);
        }
        account.grants().forEach(grant -> require(grant.fault()));
        List<Verifier> verifiers = account.verifiers();
        if (!verifiers.isEmpty()
                && !(verifiers.stream().map(Verifier::mechanism).toList().equals(Scram.MECHANISMS)
                        && verifiers.stream().allMatch(Accounts::isSound))) {
            require("A password needs a sound verifier for each of " + Scram.MECHANISMS + ".");
        }
        if (LongStream.of(account.writeQuota(), account.readQuota())
                .anyMatch(quota -> quota != 0 && quota < Account.LEAST_QUOTA)) {
            require("A quota is at least " + Units.formatBytes(Account.LEAST_QUOTA) + " a second.");
        }
    }

    ChangeUser.Result change(ChangeUser request) {
        Account wanted = request.account();
        Row present = byName.get(wanted.name());
        if (request.requestId() == (present != null ? present.requestId : versions.lastDeletionRequestId)) {
            return new ChangeUser.Result(true);
        }
        if (request.seenVersion() < (present != null ? present.version : versions.lastDeletion)
                || (present == null && (request.delete() || wanted.verifiers().isEmpty()))) {
            return new ChangeUser.Result(false);
        }
        long version = versions.last + 1;
        if (request.delete()) {
            grants -= grantsOf(byName.remove(wanted.name()));
            versions = new Versions(version, version, request.requestId());
            return new ChangeUser.Result(true);
        }
        if ((present == null && byName.size() >= MAX_USERS)
                || wanted.grants().size() > Account.MAX_GRANTS
                || grants - grantsOf(present) + wanted.grants().size() > MAX_GRANTS) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A cluster may have " + MAX_USERS + " users and " + MAX_GRANTS + " grants, and a user "
                            + Account.MAX_GRANTS + ". Grant on prefixes instead of names.");
        }
        boolean keepsPassword = present != null && wanted.verifiers().isEmpty();
        put(new Row(
                keepsPassword
                        ? wanted.withVerifiers(requireNonNull(present).account.verifiers())
                        : wanted,
                version,
                request.requestId()));
        versions = new Versions(version, versions.lastDeletion, versions.lastDeletionRequestId);
        return new ChangeUser.Result(true);
    }

    ListUsers.Result list(ListUsers request) {
        List<Account> page = byName.tailMap(request.from(), true).values().stream()
                .limit(Math.max(1, Math.min(request.limit(), PAGE_USERS)))
                .map(row -> row.account.withVerifiers(List.of()))
                .toList();
        boolean more =
                !page.isEmpty() && byName.higherKey(page.get(page.size() - 1).name()) != null;
        return new ListUsers.Result(versions.last, page, more);
    }

    WatchAccounts.Result changesAfter(long version) {
        boolean whole = version < versions.lastDeletion || version > versions.last;
        return new WatchAccounts.Result(
                versions.last,
                whole,
                rows().stream()
                        .filter(row -> whole || row.version > version)
                        .map(Row::account)
                        .toList());
    }

    private static int grantsOf(@Nullable Row row) {
        return row == null ? 0 : row.account.grants().size();
    }

    private static boolean isSound(Verifier verifier) {
        return verifier.iterations() >= Scram.ITERATIONS
                && verifier.iterations() <= Scram.MAX_ITERATIONS
                && Stream.of(verifier.salt(), verifier.storedKey(), verifier.serverKey())
                        .allMatch(bytes -> bytes.length > 0 && bytes.length <= MAX_KEY_BYTES);
    }

    private static void require(@Nullable String fault) {
        if (fault != null) {
            throw new Refused(ErrorCode.INVALID_REQUEST, fault);
        }
    }
}
