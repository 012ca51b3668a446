package io.braid.internal.node.console;

import io.braid.client.BraidException;
import io.braid.client.ConsumerGroupInfo;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.client.StreamUsage;
import io.braid.internal.node.http.Query;
import io.braid.internal.node.view.ConsumerGroupJson;
import io.braid.internal.node.view.ConsumerGroupSummary;
import io.braid.internal.node.view.Json;
import io.braid.internal.node.view.StreamJson;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ListLogs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The API's paged answers. Each has a {@code next}: the {@code after} for the following page, or null. */
final class Listings {
    private static final int USUAL_LIMIT = 50;
    private static final int MAX_LIMIT = 1000;

    /** A search goes on in the next request, so that none keeps the coordinator long. */
    private static final int MAX_SEARCHED_NAMES = 50_000;

    /** A page of streams ends before it has more, since their usage is asked, and held, lane by lane. */
    private static final int MAX_PAGE_LANES = 2 * Limits.MAX_LANES_PER_STREAM;

    /** Streams are worth listing while their brokers are away. */
    private static final Duration USAGE_TIMEOUT = Duration.ofMillis(1500);

    private Listings() {}

    static Json logs(OwnClient client, Query query) {
        ListLogs.Result page = client.admin().listLogs(query.number("after", 0, 0, Integer.MAX_VALUE), limit(query));
        return new Json()
                .with("logs", page.logs().stream().map(Listings::json).toList())
                .with(
                        "next",
                        page.more() ? page.logs().get(page.logs().size() - 1).logId() : null);
    }

    static Json streams(OwnClient client, Query query) {
        String search = query.text("search", "").toLowerCase(Locale.ROOT);
        int limit = limit(query);
        int step = search.isEmpty() ? limit + 1 : Limits.MAX_NAMES_PER_REQUEST;
        List<StreamInfo> found = new ArrayList<>();
        String next = query.text("after", "");
        for (int searched = 0;
                next != null && found.size() <= limit && searched < MAX_SEARCHED_NAMES;
                searched += step) {
            List<StreamInfo> page = client.admin().listStreams("", next, step);
            page.stream()
                    .filter(stream -> stream.name().toLowerCase(Locale.ROOT).contains(search))
                    .forEach(found::add);
            next = page.size() < step ? null : page.get(step - 1).name();
        }
        List<StreamInfo> shown = firstPage(found, limit);
        Map<String, StreamUsage> usage = usage(client, shown);
        return new Json()
                .with(
                        "streams",
                        shown.stream()
                                .map(stream -> StreamJson.of(stream, usage.get(stream.name())))
                                .toList())
                .with(
                        "next",
                        found.size() > shown.size()
                                ? shown.get(shown.size() - 1).name()
                                : next);
    }

    static Json stream(OwnClient client, Query query) {
        StreamInfo stream = client.admin().describeStream(query.text("name"));
        StreamUsage usage = usage(client, List.of(stream)).get(stream.name());
        Page<Integer> page =
                Page.of(IntStream.range(0, stream.lanes().size()).boxed().toList(), query);
        List<StreamLane> lanes = stream.lanes();
        List<Json> rows = page.items.stream()
                .map(index -> new Json()
                        .with("streamlet", lanes.get(index).streamlet())
                        .with("lane", lanes.get(index).lane())
                        .with(
                                "start",
                                usage == null
                                        ? null
                                        : usage.startPositions().get(index).offset())
                        .with(
                                "end",
                                usage == null
                                        ? null
                                        : usage.endPositions().get(index).offset()))
                .toList();
        return StreamJson.of(stream, usage).with("lanes", rows).with("next", page.next);
    }

    static Json consumerGroups(OwnClient client, Query query) {
        String after = query.text("after", "");
        List<String> rest = client.admin().listConsumerGroups().stream()
                .filter(name -> name.compareTo(after) > 0)
                .toList();
        List<String> names = rest.subList(0, Math.min(limit(query), rest.size()));
        return new Json()
                .with(
                        "consumer_groups",
                        ConsumerGroupSummary.of(client.admin(), names).stream()
                                .map(ConsumerGroupSummary::toJson)
                                .toList())
                .with("next", names.size() < rest.size() ? names.get(names.size() - 1) : null);
    }

    static Json consumerGroup(OwnClient client, Query query) {
        ConsumerGroupInfo group = client.admin().describeConsumerGroup(query.text("name"));
        Page<ConsumerGroupInfo.Lane> page = Page.of(group.lanes(), query);
        return ConsumerGroupJson.of(group, page.items).with("next", page.next);
    }

    private static List<StreamInfo> firstPage(List<StreamInfo> streams, int limit) {
        int count = 0;
        for (int lanes = 0; count < Math.min(limit, streams.size()); count++) {
            StreamConfig config = streams.get(count).config();
            lanes += config.streamlets() * config.activeGroups();
            if (lanes > MAX_PAGE_LANES) {
                break;
            }
        }
        return streams.subList(0, count);
    }

    private static Map<String, StreamUsage> usage(OwnClient client, List<StreamInfo> streams) {
        try {
            return client.admin()
                    .withTimeout(USAGE_TIMEOUT)
                    .usage(streams.stream().map(StreamInfo::name).toList());
        } catch (BraidException unanswered) {
            return Map.of();
        }
    }

    private static int limit(Query query) {
        return query.number("limit", USUAL_LIMIT, 1, MAX_LIMIT);
    }

    private static Json json(ListLogs.Listed log) {
        return new Json()
                .with("id", log.logId())
                .with("broker", log.brokerId())
                .with("epoch", log.epoch())
                .with("served", log.served())
                .with("replicas", log.replicas())
                .with("durability", log.durability().name().toLowerCase(Locale.ROOT))
                .with("backups", IntStream.of(log.backups()).sorted().boxed().toList())
                .with("lanes", log.lanes())
                .with("bytes_per_s", log.bytesPerSecond())
                .with("sealed_segments", log.sealedSegments())
                .with("sealed_bytes", log.sealedBytes());
    }

    /** A part of a list, where {@code after} counts the items before it. */
    private record Page<T>(List<T> items, @Nullable Integer next) {
        static <T> Page<T> of(List<T> all, Query query) {
            int from = Math.min(all.size(), query.number("after", 0, 0, Integer.MAX_VALUE));
            int to = Math.min(all.size(), from + limit(query));
            return new Page<>(all.subList(from, to), to < all.size() ? to : null);
        }
    }
}
