package io.braid.internal.protocol.access;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Grant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one user may do: the one check behind the native protocol, Kafka's and the console. It is immutable. */
public final class Permits {
    public static final Permits NONE = new Permits(List.of());

    public static final Permits ALL = new Permits(Stream.of(Grant.Kind.values())
            .map(kind -> new Grant(kind, "", true, Grant.Action.ADMIN))
            .toList());

    private final List<Grant> grants;
    private final Map<Grant.Kind, Map<Grant.Action, NameSet>> allowed = new EnumMap<>(Grant.Kind.class);
    private final Map<Grant.Kind, NameSet> seen = new EnumMap<>(Grant.Kind.class);

    public Permits(List<Grant> grants) {
        this.grants = grants;
        for (Grant.Kind kind : Grant.Kind.values()) {
            List<Grant> own =
                    grants.stream().filter(grant -> grant.kind() == kind).toList();
            Map<Grant.Action, NameSet> byAction = new EnumMap<>(Grant.Action.class);
            for (Grant.Action action : Grant.Action.values()) {
                byAction.put(
                        action,
                        NameSet.of(own.stream()
                                .filter(grant -> grant.action() == action || grant.action() == Grant.Action.ADMIN)
                                .toList()));
            }
            allowed.put(kind, byAction);
            seen.put(kind, NameSet.of(own));
        }
    }

    /** The names on which the user has that permission. */
    public NameSet to(Grant.Action action, Grant.Kind kind) {
        return requireNonNull(requireNonNull(allowed.get(kind)).get(action));
    }

    /** The names on which the user has any permission, and so may list and describe. */
    public NameSet toSee(Grant.Kind kind) {
        return requireNonNull(seen.get(kind));
    }

    public boolean onCluster(Grant.Action action) {
        return to(action, Grant.Kind.CLUSTER).test("");
    }

    /** Whether it has any use for a producer id. */
    public boolean mayProduce() {
        return !to(Grant.Action.WRITE, Grant.Kind.STREAM).isEmpty()
                || !to(Grant.Action.WRITE, Grant.Kind.TRANSACTIONAL_ID).isEmpty();
    }

    /** Whether nothing that {@code other} allows is missing here. */
    public boolean includes(Permits other) {
        return other.grants.stream().allMatch(grant -> {
            NameSet names = to(grant.action(), grant.kind());
            return grant.prefix() ? names.covers(grant.name()) : names.test(grant.name());
        });
    }
}
