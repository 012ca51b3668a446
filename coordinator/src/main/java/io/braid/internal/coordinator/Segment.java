package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A link, a draft or an index run, as it is now. A change replaces it, through {@link Segments#put}.
 *
 * @param length the sealed length in bytes, or {@link VirtualSegment#OPEN}
 * @param members the backups that may hold some of it
 * @param verified the members known to hold all of it on disk; none while it is open
 * @param level {@link #LINK}, {@link #DRAFT}, or that of an index run
 * @param firstPlace the first that an index run covers
 * @param place of a link, or the last that an index run covers
 */
record Segment(
        long id, Log log, int length, List<Node> members, List<Node> verified, int level, long firstPlace, long place) {
    static final int LINK = 0;
    static final int DRAFT = -1;

    static Segment open(long id, Log log, List<Node> members) {
        return new Segment(id, log, VirtualSegment.OPEN, members, List.of(), LINK, 0, id);
    }

    static Segment draft(long id, Log log, List<Node> members) {
        return new Segment(id, log, VirtualSegment.OPEN, members, List.of(), DRAFT, 0, id);
    }

    boolean isLink() {
        return level == LINK;
    }

    boolean isDraft() {
        return level == DRAFT;
    }

    boolean isRun() {
        return level > LINK;
    }

    boolean wasDraft() {
        return isRun() || place != id;
    }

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

    /** Whether it has R copies without those on draining nodes. */
    boolean isSettled() {
        return verified.stream().filter(node -> !node.down && !node.draining).count() >= log.slot.replicas();
    }

    boolean hasSurplus() {
        return isSettled() && members.size() > log.slot.replicas();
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
        return new VirtualSegment(id, Nodes.ids(isSealed() ? sources() : members), length, isLink() ? place : id);
    }

    IndexRun run() {
        return new IndexRun(link(), level, firstPlace, place);
    }

    /** What a draft becomes once all its members have synced it. */
    Segment asLink(int sealedLength, long newPlace) {
        return new Segment(id, log, sealedLength, members, members, LINK, 0, newPlace);
    }

    Segment asRun(IndexRun run) {
        return new Segment(
                id, log, run.segment().length(), members, members, run.level(), run.firstPlace(), run.lastPlace());
    }

    Segment withLength(int newLength) {
        return with(newLength, members, List.of());
    }

    Segment withMember(Node node) {
        return with(length, plus(members, node), verified);
    }

    Segment withVerified(Node node) {
        return with(length, plus(members, node), plus(verified, node));
    }

    Segment withUnverified(Node node) {
        return with(length, members, only(verified, other -> !other.equals(node)));
    }

    Segment keeping(List<Node> kept) {
        return with(length, only(members, kept::contains), only(verified, kept::contains));
    }

    private Segment with(int newLength, List<Node> newMembers, List<Node> newVerified) {
        return new Segment(id, log, newLength, newMembers, newVerified, level, firstPlace, place);
    }

    private static List<Node> plus(List<Node> nodes, Node node) {
        return Stream.concat(nodes.stream(), Stream.of(node)).distinct().toList();
    }

    private static List<Node> only(List<Node> nodes, Predicate<Node> kept) {
        return nodes.stream().filter(kept).toList();
    }
}
