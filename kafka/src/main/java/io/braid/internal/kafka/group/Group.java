package io.braid.internal.kafka.group;

import io.braid.internal.protocol.message.MemberRow;
import io.braid.internal.protocol.message.OffsetRange;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A consumer group that has Kafka's consumers as members, in either protocol. */
sealed interface Group permits ClassicGroup, AssignedGroup {
    /** Who asks to commit. An old client's transaction, and a program that is no member, give no id and no epoch. */
    record Committer(String memberId, String instanceId, int epoch, boolean transactional) {
        boolean isAnonymous() {
            return epoch < 0 && memberId.isEmpty() && instanceId.isEmpty();
        }
    }

    String state();

    List<MemberRow> members();

    /** Takes out the member that is named by either id, or both. */
    Errors leave(String memberId, String instanceId);

    /** Why the offsets may not be committed, or NONE. */
    Errors commitFault(Committer committer, List<OffsetRange> offsets);

    /** The topics that its members subscribe to, or null when that cannot be told. */
    @Nullable
    Set<String> subscribedTopics();

    /** The tenure is over. */
    void close();
}
