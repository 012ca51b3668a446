package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.MemberRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group's members by id, in the order of their coming, and the static ones by instance id too.
 *
 * @param <M> a member
 */
final class Members<M> {
    private final Function<M, Identity> identity;
    private final Map<String, M> byId = new LinkedHashMap<>();
    private final Map<String, M> byInstance = new HashMap<>();

    Members(Function<M, Identity> identity) {
        this.identity = identity;
    }

    Collection<M> all() {
        return byId.values();
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    boolean isFull() {
        return byId.size() >= Notes.MAX_MEMBERS;
    }

    @Nullable
    M find(String memberId) {
        return byId.get(memberId);
    }

    /** One that {@link #fault} has found. */
    M get(String memberId) {
        return requireNonNull(byId.get(memberId));
    }

    @Nullable
    M ofInstance(String instanceId) {
        return byInstance.get(instanceId);
    }

    /** Why these ids are not those of a member, or NONE. */
    Errors fault(String memberId, @Nullable String instanceId) {
        if (instanceId == null || instanceId.isEmpty()) {
            return byId.containsKey(memberId) ? Errors.NONE : Errors.UNKNOWN_MEMBER_ID;
        }
        M member = byInstance.get(instanceId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return identity.apply(member).memberId().equals(memberId) ? Errors.NONE : Errors.FENCED_INSTANCE_ID;
    }

    /** Has {@code remove} take out the member that is named by either id, or both. */
    Errors leave(String memberId, String instanceId, Consumer<M> remove) {
        M named = memberId.isEmpty() ? byInstance.get(instanceId) : null;
        Errors fault = named != null ? Errors.NONE : fault(memberId, instanceId);
        if (fault == Errors.NONE) {
            remove.accept(named != null ? named : get(memberId));
        }
        return fault;
    }

    void add(M member) {
        Identity who = identity.apply(member);
        byId.put(who.memberId(), member);
        if (who.isStatic()) {
            byInstance.put(who.instanceId(), member);
        }
    }

    void remove(M member) {
        Identity who = identity.apply(member);
        byId.remove(who.memberId());
        byInstance.remove(who.instanceId());
    }

    /** As a native description shows them. */
    List<MemberRow> rows(ToIntFunction<M> sessionMillis) {
        return all().stream()
                .map(member -> {
                    String id = identity.apply(member).memberId();
                    return new MemberRow(
                            1 + Integer.toUnsignedLong(id.hashCode()), id, false, sessionMillis.applyAsInt(member));
                })
                .toList();
    }
}
