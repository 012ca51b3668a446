package io.braid.internal.node.access;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.access.NameSet;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ResolveNames;
import java.util.List;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one request. An id whose name is not known counts as refused and is noted, and the request is judged
 * again once the coordinator has named it.
 */
final class Check {
    private static final Failure NO_PRODUCER =
            ErrorCode.PRODUCER_FENCED.because("The producer has no transactional id any more.");

    private final User user;
    private final long sessionKey;
    private final Names remembered;

    /** What the coordinator has said for this request, also of the ids that have no name. */
    private final Names answered = new Names(Integer.MAX_VALUE);

    private final LongHashSet missingIds = new LongHashSet(0);
    private ResolveNames.Kind missingKind = ResolveNames.Kind.STREAM;

    /** Set once the coordinator has failed to answer. It is the refusal for each id that is still unknown. */
    private @Nullable Failure unanswered;

    Check(User user, long sessionKey, Names remembered) {
        this.user = user;
        this.sessionKey = sessionKey;
        this.remembered = remembered;
    }

    User user() {
        return user;
    }

    /** Random for each connection. */
    long sessionKey() {
        return sessionKey;
    }

    NameSet seen(Grant.Kind kind) {
        return user.permits().toSee(kind);
    }

    /** Null when it is allowed, as with all of these. Without an {@code action}, any permission will do. */
    @Nullable
    Failure on(Grant.Kind kind, Grant.@Nullable Action action, String name) {
        return allowed(kind, action).test(name) ? null : user.lacks(action, kind, name);
    }

    @Nullable
    Failure onStreams(Grant.Action action, List<String> names) {
        NameSet allowed = allowed(Grant.Kind.STREAM, action);
        return names.stream()
                .filter(allowed.negate())
                .findFirst()
                .map(name -> user.lacks(action, Grant.Kind.STREAM, name))
                .orElse(null);
    }

    /** A stream that the user may not see is not named, and an id that has no stream is as unknown as at a broker. */
    @Nullable
    Failure onLane(Grant.@Nullable Action action, long laneId) {
        NameSet allowed = allowed(Grant.Kind.STREAM, action);
        if (allowed.covers("")) {
            return null;
        }
        String name = nameOf(ResolveNames.Kind.STREAM, LaneId.streamId(laneId));
        if (name.isEmpty()) {
            return requireNonNullElse(unanswered, Lanes.UNKNOWN_LANE);
        }
        if (allowed.test(name)) {
            return null;
        }
        return seen(Grant.Kind.STREAM).test(name)
                ? user.lacks(action, Grant.Kind.STREAM, name)
                : user.lacks("any permission on the stream");
    }

    @Nullable
    Failure onProducer(long producerId) {
        return onTransaction(ResolveNames.Kind.PRODUCER, producerId, NO_PRODUCER);
    }

    /** One that has been decided can only be told of, which any user of transactions may be. */
    @Nullable
    Failure onPrepared(long serial) {
        return onTransaction(ResolveNames.Kind.PREPARED, serial, null);
    }

    /** What must be asked before the judgement counts, or null. */
    @Nullable
    ResolveNames takeQuestion() {
        if (missingIds.isEmpty() || unanswered != null) {
            return null;
        }
        long[] ids = missingIds.stream().mapToLong(Long::longValue).toArray();
        missingIds.clear();
        return new ResolveNames(missingKind, ids);
    }

    void giveUp(Failure failure) {
        unanswered = failure;
    }

    void learn(ResolveNames question, ResolveNames.Result answer) {
        for (int i = 0; i < question.ids().length; i++) {
            String name = answer.names().get(i);
            answered.put(question.kind(), question.ids()[i], name);
            if (!name.isEmpty() && question.kind() != ResolveNames.Kind.PREPARED) {
                remembered.put(question.kind(), question.ids()[i], name);
            }
        }
    }

    private @Nullable Failure onTransaction(ResolveNames.Kind kind, long id, @Nullable Failure nameless) {
        NameSet allowed = allowed(Grant.Kind.TRANSACTIONAL_ID, Grant.Action.WRITE);
        if (allowed.covers("")) {
            return null;
        }
        if (!allowed.isEmpty()) {
            String name = nameOf(kind, id);
            if (name.isEmpty()) {
                return unanswered != null ? unanswered : nameless;
            }
            if (allowed.test(name)) {
                return null;
            }
        }
        return user.lacks("the permission write on the transaction's id");
    }

    private NameSet allowed(Grant.Kind kind, Grant.@Nullable Action action) {
        return action == null ? seen(kind) : user.permits().to(action, kind);
    }

    private String nameOf(ResolveNames.Kind kind, long id) {
        String name = remembered.find(kind, id);
        name = name != null ? name : answered.find(kind, id);
        if (name == null && (missingIds.isEmpty() || kind == missingKind) && missingIds.size() < ResolveNames.MAX_IDS) {
            missingKind = kind;
            missingIds.add(id);
        }
        return requireNonNullElse(name, "");
    }
}
