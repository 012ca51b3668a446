package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.braid.internal.broker.consumergroup.Guests;
import io.braid.internal.broker.consumergroup.Lodging;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.rpc.Reply;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The consumer groups of one log that have Kafka's consumers as members, for one tenure. */
public final class KafkaGroups implements Guests {
    /** How long a consumer group that has neither members nor offsets is still listed. */
    private static final int EMPTY_MILLIS = 600_000;

    private static final int MAX_OFFERED_IDS = 100_000;

    private final Lodging lodging;
    private final Duration rebalanceDelay;
    private final @Nullable Logins logins;
    private final Map<String, Group> byName = new TreeMap<>();

    /** Member ids that have been handed out and not yet used, each with its consumer group, the oldest first. */
    private final Map<String, String> offeredIds = new LinkedHashMap<>();

    private Set<String> bareAtLastSweep = Set.of();

    public KafkaGroups(Lodging lodging, Duration rebalanceDelay, @Nullable Logins logins) {
        this.logins = logins;
        this.lodging = lodging;
        this.rebalanceDelay = rebalanceDelay;
        for (String name : List.copyOf(lodging.names())) {
            if (lodging.stored(name).hasGuests()) {
                open(name, head(name).type());
            }
        }
        tenure().onEnd(() -> byName.values().forEach(Group::close));
        sweep();
    }

    @Override
    public <R> void answer(ConsumerGroupRequest<R> request, Reply<R> reply) {
        ((Visit<R>) request).work().accept(this, reply);
    }

    @Override
    public List<MemberRow> members(String consumerGroup) {
        return requireNonNull(byName.get(consumerGroup)).members();
    }

    Lodging lodging() {
        return lodging;
    }

    Tenure tenure() {
        return lodging.tenure();
    }

    Duration rebalanceDelay() {
        return rebalanceDelay;
    }

    Predicate<String> topicsSeenBy(String name) {
        User user = logins == null ? User.ANYONE : requireNonNullElse(logins.find(name), User.NOBODY);
        return user.permits().toSee(Grant.Kind.STREAM);
    }

    boolean exists(String name) {
        return lodging.names().contains(name);
    }

    Head head(String name) {
        return new Notes(lodging, name).head();
    }

    /** Null unless it has members. */
    @Nullable
    Group get(String name) {
        return byName.get(name);
    }

    /** Gives {@code join} the consumer group, which is opened unless it has members. Only one that gets any is kept. */
    void join(String name, Head.Type type, Consumer<Group> join) {
        Group group = byName.get(name);
        join.accept(group != null ? group : open(name, type));
        if (!lodging.stored(name).hasGuests()) {
            onEmpty(name);
        }
    }

    void onEmpty(String name) {
        Group group = byName.remove(name);
        if (group != null) {
            group.close();
        }
    }

    void offerId(String name, String memberId) {
        offeredIds.put(memberId, name);
        if (offeredIds.size() > MAX_OFFERED_IDS) {
            offeredIds.remove(offeredIds.keySet().iterator().next());
        }
    }

    /** Returns whether the id was on offer. */
    boolean takeId(String name, String memberId) {
        return offeredIds.remove(memberId, name);
    }

    private Group open(String name, Head.Type type) {
        Group group = type == Head.Type.CLASSIC ? new ClassicGroup(this, name) : new AssignedGroup(this, name);
        byName.put(name, group);
        return group;
    }

    private void sweep() {
        Set<String> bare = lodging.names().stream()
                .filter(name -> !byName.containsKey(name) && !lodging.hasNativeMembers(name))
                .filter(name -> lodging.stored(name).laneIds().isEmpty()
                        && !lodging.stored(name).hasPending())
                .collect(Collectors.toCollection(TreeSet::new));
        bare.stream().filter(bareAtLastSweep::contains).forEach(name -> new Notes(lodging, name).removeHead());
        bareAtLastSweep = bare;
        tenure().schedule(EMPTY_MILLIS, this::sweep);
    }
}
