package io.braid.internal.protocol.access;

import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Who has logged in. Any thread may use it. More permissions show at once. When any is taken away, or the password
 * changes, this is dismissed and another takes its place: connections end, and with them all that they had been
 * allowed.
 */
public final class User {
    /** Every caller of a cluster that has no users. */
    public static final User ANYONE = new User("", Permits.ALL);

    /** A caller that has not been asked who it is. */
    public static final User NOBODY = new User("", Permits.NONE);

    /** Whoever knows the cluster's secret. No other can have this name. */
    public static final User NODE = new User("$node", Permits.ALL);

    private final String name;
    private final Quota writes;
    private final Quota reads;
    private final AtomicInteger connections = new AtomicInteger();
    private volatile Permits permits;
    private volatile boolean dismissed;

    public User(String name, Permits permits) {
        this(name, permits, new Quota(), new Quota());
    }

    private User(String name, Permits permits, Quota writes, Quota reads) {
        this.name = name;
        this.permits = permits;
        this.writes = writes;
        this.reads = reads;
    }

    public String name() {
        return name;
    }

    public Permits permits() {
        return permits;
    }

    /** Whether it is one of those that are not stored, and that no check or quota applies to. */
    public boolean isBuiltIn() {
        return permits == Permits.ALL;
    }

    public Quota writes() {
        return writes;
    }

    public Quota reads() {
        return reads;
    }

    /** Those that it has to this node. */
    public AtomicInteger connections() {
        return connections;
    }

    public boolean isDismissed() {
        return dismissed;
    }

    public void dismiss() {
        dismissed = true;
    }

    /** Returns who stands for the user from now on. */
    public User follow(Account account, boolean newPassword) {
        Permits next = new Permits(account.grants());
        writes.setRate(account.writeQuota());
        reads.setRate(account.readQuota());
        if (newPassword || !next.includes(permits)) {
            dismiss();
            return new User(name, next, writes, reads);
        }
        permits = next;
        return this;
    }

    /** The refusal for want of a permission, or of any where {@code action} is null. */
    public Failure lacks(Grant.@Nullable Action action, Grant.Kind kind, String resource) {
        String shown = resource.substring(0, Math.min(resource.length(), 255)).replaceAll("\\p{Cc}", "?");
        return lacks((action == null ? "any permission" : "the permission " + action.word()) + " on the " + kind.noun()
                + (kind == Grant.Kind.CLUSTER ? "" : " '" + shown + "'"));
    }

    public Failure lacks(String what) {
        return ErrorCode.NOT_PERMITTED.because(
                "The user '" + name + "' lacks " + what + ". An admin can give it with 'braid acl grant'.");
    }
}
