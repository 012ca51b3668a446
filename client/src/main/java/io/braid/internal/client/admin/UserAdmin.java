package io.braid.internal.client.admin;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.client.UserInfo;
import io.braid.client.Users;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes a user by reading it, working out the new one, and writing that unless another came between. */
final class UserAdmin implements Users {
    private final Cluster cluster;
    private final Duration timeout;

    UserAdmin(Cluster cluster, Duration timeout) {
        this.cluster = cluster;
        this.timeout = timeout;
    }

    @Override
    public void create(String user, String password) {
        Account account = new Account(user, verifiersOf(password), List.of(), 0, 0);
        change(user, false, present -> {
            if (present != null) {
                throw new BraidException(Reason.USER_EXISTS, "The user '" + user + "' exists already.");
            }
            return account;
        });
    }

    @Override
    public void setPassword(String user, String password) {
        List<Verifier> verifiers = verifiersOf(password);
        alter(user, account -> account.withVerifiers(verifiers));
    }

    @Override
    public void setWriteQuota(String user, OptionalLong bytesPerSecond) {
        long quota = checkedQuota(bytesPerSecond);
        alter(user, account -> new Account(user, List.of(), account.grants(), quota, account.readQuota()));
    }

    @Override
    public void setReadQuota(String user, OptionalLong bytesPerSecond) {
        long quota = checkedQuota(bytesPerSecond);
        alter(user, account -> new Account(user, List.of(), account.grants(), account.writeQuota(), quota));
    }

    @Override
    public void delete(String user) {
        change(user, true, present -> existing(user, present));
    }

    @Override
    public void grant(String user, Resource resource, Permission... permissions) {
        List<Grant> given = grantsOf(resource, permissions);
        alter(
                user,
                account -> account.withGrants(Stream.concat(account.grants().stream(), given.stream())
                        .distinct()
                        .toList()));
    }

    @Override
    public boolean revoke(String user, Resource resource, Permission... permissions) {
        List<Grant> taken = grantsOf(resource, permissions);
        AtomicBoolean had = new AtomicBoolean();
        alter(user, account -> {
            List<Grant> left = new ArrayList<>(account.grants());
            if (left.removeAll(taken)) {
                had.set(true);
            }
            return account.withGrants(left);
        });
        return had.get();
    }

    @Override
    public UserInfo describe(String user) {
        return infoOf(existing(user, find(user, read(user))));
    }

    @Override
    public List<UserInfo> list() {
        List<UserInfo> users = new ArrayList<>();
        ListUsers.Result page;
        do {
            page = ask(new ListUsers(
                    users.isEmpty() ? "" : users.get(users.size() - 1).name() + " ", Integer.MAX_VALUE));
            page.users().forEach(account -> users.add(infoOf(account)));
        } while (page.more());
        return List.copyOf(users);
    }

    private void alter(String user, UnaryOperator<Account> change) {
        change(user, false, present -> change.apply(existing(user, present)));
    }

    private void change(String user, boolean delete, Function<@Nullable Account, Account> change) {
        long requestId = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        while (true) {
            ListUsers.Result seen = read(user);
            if (ask(new ChangeUser(requestId, seen.version(), change.apply(find(user, seen)), delete))
                    .made()) {
                return;
            }
        }
    }

    private ListUsers.Result read(String user) {
        Arguments.faultless(Account.nameFault(user));
        if (user.equals(Account.ADMIN)) {
            throw new IllegalArgumentException(Account.BUILT_IN);
        }
        return ask(new ListUsers(user, 1));
    }

    private <R> R ask(Request<R> request) {
        return cluster.io().await(() -> cluster.ask(request, timeout));
    }

    private static @Nullable Account find(String user, ListUsers.Result page) {
        return page.users().stream()
                .filter(account -> account.name().equals(user))
                .findFirst()
                .orElse(null);
    }

    private static Account existing(String user, @Nullable Account account) {
        if (account == null) {
            throw new BraidException(
                    Reason.UNKNOWN_USER, "There is no user '" + user + "'. Create it, or check the name.");
        }
        return account;
    }

    private static List<Verifier> verifiersOf(String password) {
        Arguments.faultless(Scram.passwordFault(password));
        return Scram.verifiersOf(password);
    }

    private static List<Grant> grantsOf(Resource resource, Permission... permissions) {
        if (permissions.length == 0) {
            throw new IllegalArgumentException("Name at least one permission.");
        }
        Grant.Kind kind = Grant.Kind.valueOf(resource.kind().name());
        List<Grant> grants = Stream.of(permissions)
                .map(permission ->
                        new Grant(kind, resource.name(), resource.prefix(), Grant.Action.valueOf(permission.name())))
                .toList();
        grants.forEach(grant -> Arguments.faultless(grant.fault()));
        return grants;
    }

    private static UserInfo infoOf(Account account) {
        Map<Resource, Set<Permission>> permissions = new LinkedHashMap<>();
        for (Grant grant : account.grants()) {
            permissions
                    .computeIfAbsent(
                            new Resource(Resource.Kind.valueOf(grant.kind().name()), grant.name(), grant.prefix()),
                            resource -> EnumSet.noneOf(Permission.class))
                    .add(Permission.valueOf(grant.action().name()));
        }
        permissions.replaceAll((resource, some) -> Collections.unmodifiableSet(some));
        return new KnownUser(
                account.name(),
                Collections.unmodifiableMap(permissions),
                quotaOf(account.writeQuota()),
                quotaOf(account.readQuota()));
    }

    private static OptionalLong quotaOf(long bytesPerSecond) {
        return bytesPerSecond == 0 ? OptionalLong.empty() : OptionalLong.of(bytesPerSecond);
    }

    private record KnownUser(
            String name, Map<Resource, Set<Permission>> permissions, OptionalLong writeQuota, OptionalLong readQuota)
            implements UserInfo {}

    private static long checkedQuota(OptionalLong quota) {
        quota.ifPresent(rate -> Arguments.bytesInRange("A quota", rate, Account.LEAST_QUOTA, 1L << 40));
        return quota.orElse(0);
    }
}
