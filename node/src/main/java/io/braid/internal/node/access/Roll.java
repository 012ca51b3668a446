package io.braid.internal.node.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import io.braid.internal.kafka.login.Directory;
import io.braid.internal.kafka.login.PlainProof;
import io.braid.internal.kafka.login.ScramProof;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.Permits;
import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Verifier;
import io.braid.internal.protocol.message.WatchAccounts;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The users that a node knows. One thread changes it, and any may log in. */
public final class Roll implements Logins, Directory, AutoCloseable {
    private static final int MAX_WAITING_HASHES = 256;

    private static final Failure UNKNOWN_YET =
            ErrorCode.UNREACHABLE.because("The node is starting, and does not know the cluster's users yet.");

    /** {@code verifiers} has one for each mechanism that the user may log in with. */
    private record Entry(User user, List<Verifier> verifiers) {}

    private final byte[] decoyKey;
    private final Map<String, Entry> builtIn = new HashMap<>();
    private final ThreadPoolExecutor hasher = new ThreadPoolExecutor(
            1,
            1,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(MAX_WAITING_HASHES),
            new DefaultThreadFactory("braid-login", true));

    /** Null until the coordinator has been heard. It is replaced, never changed. */
    private volatile @Nullable Map<String, Entry> stored;

    public Roll(NodeSecurity security) {
        Verifier node = security.nodeVerifier();
        decoyKey = node.storedKey();
        builtIn.put(User.NODE.name(), new Entry(User.NODE, List.of(node)));
        String adminPassword = security.adminPassword();
        if (adminPassword != null) {
            // Salts that differed between the nodes would tell that it exists.
            builtIn.put(
                    Account.ADMIN,
                    new Entry(
                            new User(Account.ADMIN, Permits.ALL),
                            Scram.MECHANISMS.stream()
                                    .map(mechanism -> Scram.verifierOf(
                                            mechanism,
                                            adminPassword,
                                            saltFor(Account.ADMIN, mechanism),
                                            Scram.ITERATIONS))
                                    .toList()));
        }
        // Started later by a pinned core, it would inherit its CPU.
        hasher.prestartAllCoreThreads();
    }

    public boolean isLoaded() {
        return stored != null;
    }

    /** Whether it knows of no user at all. */
    boolean isEmpty() {
        return !builtIn.containsKey(Account.ADMIN) && Map.of().equals(stored);
    }

    void apply(WatchAccounts.Result changes) {
        Map<String, Entry> before = requireNonNullElse(stored, Map.of());
        Map<String, Entry> after = new HashMap<>(changes.whole() ? Map.of() : before);
        for (Account account : changes.accounts()) {
            Entry known = before.get(account.name());
            User user = known != null ? known.user : new User(account.name(), Permits.NONE);
            boolean newPassword = known != null
                    && !Arrays.equals(
                            known.verifiers.get(0).storedKey(),
                            account.verifiers().get(0).storedKey());
            after.put(account.name(), new Entry(user.follow(account, newPassword), account.verifiers()));
        }
        stored = after;
        before.forEach((name, entry) -> {
            if (!after.containsKey(name)) {
                entry.user.dismiss();
            }
        });
    }

    @Override
    public @Nullable Proof beginScram(String mechanism) {
        return Scram.MECHANISMS.contains(mechanism) ? new ScramProof(this, mechanism) : null;
    }

    @Override
    public Proof beginPlain() {
        return new PlainProof(this);
    }

    @Override
    public Executor hasher() {
        return hasher;
    }

    @Override
    public @Nullable User find(String name) {
        Entry entry = entryOf(name);
        return entry == null ? null : entry.user;
    }

    @Override
    public User check(String name, String password) throws LoginException {
        Claim claim = claim(name, Scram.SHA_256);
        User user = claim.user();
        Verifier known = claim.verifier();
        if (Scram.passwordFault(password) == null) {
            Verifier shown = Scram.verifierOf(known.mechanism(), password, known.salt(), known.iterations());
            if (MessageDigest.isEqual(shown.storedKey(), known.storedKey()) && user != null && user != User.NODE) {
                return user;
            }
        }
        throw new LoginException(WRONG);
    }

    @Override
    public void close() {
        hasher.shutdownNow();
    }

    /** The decoy for an unknown user looks the same each time, and on every node. */
    @Override
    public Claim claim(String name, String mechanism) throws LoginException {
        if (!isLoaded() && !name.equals(User.NODE.name()) && !name.equals(Account.ADMIN)) {
            throw new LoginException(UNKNOWN_YET);
        }
        Entry entry = entryOf(name);
        for (Verifier verifier : entry == null ? List.<Verifier>of() : entry.verifiers) {
            if (verifier.mechanism().equals(mechanism)) {
                return new Claim(requireNonNull(entry).user, verifier);
            }
        }
        byte[] key = ScramFunctions.hmac(ScramMechanism.byName(mechanism), decoyKey, decoyKey);
        return new Claim(null, new Verifier(mechanism, saltFor(name, mechanism), Scram.ITERATIONS, key, key));
    }

    private @Nullable Entry entryOf(String name) {
        return builtIn.getOrDefault(name, requireNonNullElse(stored, builtIn).get(name));
    }

    private byte[] saltFor(String name, String mechanism) {
        byte[] mac =
                ScramFunctions.hmac(ScramMechanism.SCRAM_SHA_256, decoyKey, (mechanism + " " + name).getBytes(UTF_8));
        return Arrays.copyOf(mac, Scram.SALT_BYTES);
    }
}
