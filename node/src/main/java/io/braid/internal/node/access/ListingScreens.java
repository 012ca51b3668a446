package io.braid.internal.node.access;

import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.ListTransactions;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out of listings what the user may not see. A client goes on from a page's last item, so a page of which
 * nothing is left gives way to the next.
 */
final class ListingScreens {
    /** It is above every character of a stream's name. */
    private static final String LAST_CHARACTER = "~";

    private ListingScreens() {}

    static Verdict<LookupStreams.Result> lookup(Check check, LookupStreams request) {
        Predicate<String> seen = check.seen(Grant.Kind.STREAM).or(ConsumerGroupRequest.HOME_STREAM::equals);
        List<String> names = request.names();
        // No stream has the empty name, and the answer counts the names by their places.
        List<String> asked =
                names.stream().map(name -> seen.test(name) ? name : "").toList();
        return Verdict.edited(
                new LookupStreams(asked, request.listener()),
                found -> new LookupStreams.Result(
                        found.clusterId(),
                        found.answered(),
                        found.streams(),
                        found.logs(),
                        found.nodes(),
                        found.version(),
                        only(names.subList(0, found.answered()), seen.negate())));
    }

    static Verdict<WatchStreams.Result> changes(Check check, WatchStreams request) {
        return Verdict.edited(
                request,
                page -> new WatchStreams.Result(page.version(), page.more(), seenStreams(check, page.streams())));
    }

    /** It jumps to the next name that the user could see, so a tenant does not wait for all the others' streams. */
    static Verdict<ListStreams.Result> streams(Check check, ListStreams request) {
        return paged(request, page -> {
            List<StreamEntry> shown = seenStreams(check, page.streams());
            String next = shown.isEmpty() && page.more()
                    ? check.seen(Grant.Kind.STREAM)
                            .firstAbove(last(page.streams()).name())
                    : null;
            if (next == null) {
                return new Page<>(new ListStreams.Result(shown, page.more() && !shown.isEmpty(), page.version()), null);
            }
            int end = next.length() - 1;
            String justBefore = next.substring(0, end) + (char) (next.charAt(end) - 1) + LAST_CHARACTER;
            return new Page<>(page, new ListStreams(request.prefix(), justBefore, request.limit()));
        });
    }

    static Verdict<ListConsumerGroups.Result> consumerGroups(Check check, ListConsumerGroups request) {
        return paged(request, page -> {
            List<String> shown = only(page.names(), check.seen(Grant.Kind.CONSUMER_GROUP));
            return new Page<>(
                    new ListConsumerGroups.Result(shown, page.more()),
                    shown.isEmpty() && page.more()
                            ? new ListConsumerGroups(request.logId(), last(page.names()))
                            : null);
        });
    }

    static Verdict<DescribeConsumerGroup.Result> consumerGroup(Check check, DescribeConsumerGroup request) {
        Failure refusal = check.on(Grant.Kind.CONSUMER_GROUP, null, request.consumerGroup());
        if (refusal != null) {
            return Verdict.refused(refusal);
        }
        return paged(request, page -> {
            List<DescribeConsumerGroup.LaneRow> shown =
                    only(page.lanes(), lane -> check.seen(Grant.Kind.STREAM).test(lane.stream()));
            return new Page<>(
                    new DescribeConsumerGroup.Result(page.exists(), page.members(), shown, page.more()),
                    shown.isEmpty() && page.more()
                            ? new DescribeConsumerGroup(
                                    request.logId(),
                                    request.consumerGroup(),
                                    last(page.lanes()).laneId())
                            : null);
        });
    }

    static Verdict<ListTransactions.Result> transactions(Check check, ListTransactions request) {
        return paged(request, page -> {
            List<ListTransactions.Listed> shown = only(
                    page.transactions(),
                    listed -> check.seen(Grant.Kind.TRANSACTIONAL_ID).test(listed.transactionalId()));
            return new Page<>(
                    new ListTransactions.Result(shown, page.more()),
                    shown.isEmpty() && page.more()
                            ? new ListTransactions(
                                    request.prefix(), last(page.transactions()).transaction())
                            : null);
        });
    }

    private static <R> Verdict<R> paged(Request<R> request, Function<R, Page<R>> screen) {
        return (next, payload, reply) -> next.call(
                request,
                payload,
                Reply.of(
                        response -> {
                            Page<R> page = screen.apply(response);
                            if (page.instead == null) {
                                reply.ok(page.shown);
                            } else {
                                paged(page.instead, screen).carryOut(next, Unpooled.EMPTY_BUFFER, reply);
                            }
                        },
                        reply::fail));
    }

    private static List<StreamEntry> seenStreams(Check check, List<StreamEntry> streams) {
        return only(streams, stream -> check.seen(Grant.Kind.STREAM).test(stream.name()));
    }

    private static <T> List<T> only(List<T> items, Predicate<T> wanted) {
        return items.stream().filter(wanted).toList();
    }

    private static <T> T last(List<T> items) {
        return items.get(items.size() - 1);
    }

    /** The answer, unless there is a request to make {@code instead}. */
    private record Page<R>(R shown, @Nullable Request<R> instead) {}
}
