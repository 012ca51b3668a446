package io.braid.internal.node.console;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.internal.node.http.Handler;
import io.braid.internal.node.http.Query;
import io.braid.internal.node.http.Response;
import io.braid.internal.node.http.Workers;
import io.braid.internal.node.view.ClusterJson;
import io.braid.internal.node.view.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The console's routes. */
public final class Console implements AutoCloseable {
    private static final int THREADS = 4;
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final List<String> FILES = List.of(
            "console.css",
            "icon.svg",
            "main.js",
            "api.js",
            "chart.js",
            "dom.js",
            "format.js",
            "pager.js",
            "cluster.js",
            "logs.js",
            "streams.js",
            "records.js",
            "groups.js");

    private final OwnClient client;
    private final Workers workers;

    /** One thread, since a compressed chunk may open to tens of megabytes on the node's heap. */
    private final Workers reader;

    private final Map<String, Handler> routes = new TreeMap<>();

    public Console(String threadName, OwnClient client) {
        workers = new Workers(threadName, THREADS);
        reader = new Workers(threadName + "-records", 1);
        this.client = client;
        routes.put("/", file("index.html"));
        FILES.forEach(name -> routes.put("/" + name, file(name)));
        api(workers, "cluster", (own, query) -> ClusterJson.of(own.admin().clusterStatus()));
        api(workers, "logs", Listings::logs, "after", "limit");
        api(workers, "streams", Listings::streams, "search", "after", "limit");
        api(workers, "stream", Listings::stream, "name", "after", "limit");
        api(
                reader,
                "records",
                (own, query) -> new RecordPage(query).read(own.client()),
                "stream",
                "streamlet",
                "lane",
                "from",
                "limit");
        api(workers, "consumer-groups", Listings::consumerGroups, "after", "limit");
        api(workers, "consumer-group", Listings::consumerGroup, "name", "after", "limit");
    }

    public Map<String, Handler> routes() {
        return routes;
    }

    @Override
    public void close() {
        workers.close();
        reader.close();
    }

    private void api(Workers threads, String name, BiFunction<OwnClient, Query, Json> answer, String... parameters) {
        routes.put("/api/" + name, threads.handler(query -> {
            query.allowOnly(List.of(parameters));
            try {
                return Response.json(answer.apply(client.actingFor(query.user()), query));
            } catch (BraidException e) {
                return Response.error(statusOf(e), String.valueOf(e.getMessage()));
            }
        }));
    }

    private static HttpResponseStatus statusOf(BraidException failure) {
        return switch (failure.reason()) {
            case UNKNOWN_STREAM, UNKNOWN_CONSUMER_GROUP -> HttpResponseStatus.NOT_FOUND;
            case INVALID_REQUEST, OFFSET_OUT_OF_RANGE -> HttpResponseStatus.BAD_REQUEST;
            case NOT_PERMITTED -> HttpResponseStatus.FORBIDDEN;
            default -> HttpResponseStatus.SERVICE_UNAVAILABLE;
        };
    }

    private static Handler file(String name) {
        try (InputStream in = requireNonNull(Console.class.getResourceAsStream(name), name)) {
            String type = requireNonNull(TYPES.get(name.substring(name.indexOf('.') + 1)));
            Response response = new Response(HttpResponseStatus.OK, type, in.readAllBytes());
            return Handler.of(() -> response);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
