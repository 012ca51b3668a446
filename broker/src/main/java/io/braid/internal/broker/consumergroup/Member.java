package io.braid.internal.broker.consumergroup;

import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A member as its broker knows it within one tenure. */
final class Member {
    final MemberRow row;

    /** Its bit in each stream's subscribers. */
    final int slot;

    /** Whether it joined under an earlier owner of the log, and so may hold lanes that this one does not know of. */
    final boolean inherited;

    final Set<Seat> held = new LinkedHashSet<>();
    final Set<Seat> intended = new LinkedHashSet<>();

    /** The lanes that it may have to be granted or asked for. */
    final Set<Seat> news = new LinkedHashSet<>();

    /** In shared mode: its ranges that are not finished, those that it has yet to hear of, and the lanes it reads. */
    final Set<OffsetRange> ranges = new LinkedHashSet<>();

    final List<OffsetRange> newRanges = new ArrayList<>();
    final Set<Long> readingLaneIds = new HashSet<>();

    boolean hasClaimed;
    boolean offeredAll;
    long sequence;
    long lastCommit;
    long heardNanos;

    @Nullable
    Reply<MemberHeartbeat.Result> waiting;

    Loop.@Nullable Timer waitEnd;
    Loop.@Nullable Timer expiry;

    Member(MemberRow row, int slot, boolean inherited) {
        this.row = row;
        this.slot = slot;
        this.inherited = inherited;
    }

    /** The heartbeat that is waiting, if any, which the caller must answer. */
    @Nullable
    Reply<MemberHeartbeat.Result> takeWaiting() {
        Reply<MemberHeartbeat.Result> reply = waiting;
        waiting = null;
        if (waitEnd != null) {
            waitEnd.cancel();
        }
        return reply;
    }
}
