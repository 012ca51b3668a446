package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A virtual segment as it is now. A change replaces it, through {@link Segments#put}.
 *
 * @param length the sealed length in bytes, or {@link VirtualSegment#OPEN}
 * @param members the backups that may hold some of it
 * @param verified the members known to hold all of it on disk; none while it is open
 */
record Segment(long id, Log log, int length, List<Node> members, List<Node> verified) {
    boolean isSealed() {
        return length != VirtualSegment.OPEN;
    }

    /** The verified members that are up. */
    List<Node> copies() {
        return Nodes.up(verified);
    }

    int missingCopies() {
        return Math.max(0, log.slot.replicas() - copies().size());
    }

    boolean hasSurplus() {
        return missingCopies() == 0 && members.size() > log.slot.replicas();
    }

    /** The members, with those first that are most likely to have it. */
    List<Node> sources() {
        return members.stream()
                .sorted(Comparator.<Node, Boolean>comparing(node -> node.down)
                        .thenComparing(node -> !verified.contains(node)))
                .toList();
    }

    /** Whether no member is up but for {@code runs}. */
    boolean isUpOnlyOn(List<Run> runs) {
        return members.stream().allMatch(node -> node.down || runs.contains(node.run()));
    }

    VirtualSegment link() {
        return new VirtualSegment(id, Nodes.ids(isSealed() ? sources() : members), length);
    }

    Segment withLength(int newLength) {
        return new Segment(id, log, newLength, members, List.of());
    }

    Segment withMember(Node node) {
        return new Segment(id, log, length, plus(members, node), verified);
    }

    Segment withVerified(Node node) {
        return new Segment(id, log, length, plus(members, node), plus(verified, node));
    }

    Segment withUnverified(Node node) {
        return new Segment(id, log, length, members, only(verified, other -> !other.equals(node)));
    }

    Segment keeping(List<Node> kept) {
        return new Segment(id, log, length, only(members, kept::contains), only(verified, kept::contains));
    }

    private static List<Node> plus(List<Node> nodes, Node node) {
        return Stream.concat(nodes.stream(), Stream.of(node)).distinct().toList();
    }

    private static List<Node> only(List<Node> nodes, Predicate<Node> kept) {
        return nodes.stream().filter(kept).toList();
    }
}
