package io.braid.internal.node;

import io.braid.internal.node.access.Roll;
import io.braid.internal.node.console.Console;
import io.braid.internal.node.console.OwnClient;
import io.braid.internal.node.http.Handler;
import io.braid.internal.node.http.HttpServer;
import io.braid.internal.node.http.Porter;
import io.braid.internal.node.http.Response;
import io.braid.internal.node.http.Workers;
import io.braid.internal.node.metrics.ClusterMeters;
import io.braid.internal.node.metrics.LagSurvey;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.tls.Credentials;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All that a node serves over HTTP. Health checks and scrapes never wait behind the console. */
final class Web implements AutoCloseable {
    private static final int STUCK_SECONDS = 5;

    /** What the node knows of itself. For any thread. */
    interface Vitals {
        /** Why the node should get no clients yet, or null. */
        @Nullable
        String obstacle();

        boolean isLeading();
    }

    private final OwnClient client;
    private final Console console;
    private final LagSurvey lags;
    private final Workers scraper;
    private final HttpServer server;

    Web(
            NodeSettings settings,
            Address address,
            Credentials credentials,
            @Nullable Roll roll,
            PrometheusMeterRegistry meters,
            List<? extends Loop> cores,
            Vitals vitals)
            throws IOException {
        String prefix = "braid-" + settings.nodeId() + "-";
        client = new OwnClient(settings.listenLocally(), credentials);
        console = new Console(prefix + "console", client);
        lags = new LagSurvey(prefix + "lag", client);
        scraper = new Workers(prefix + "metrics", 1);
        ClusterMeters cluster = new ClusterMeters(meters, client, vitals::isLeading, lags);
        Map<String, Handler> routes = new HashMap<>(console.routes());
        routes.put("/health", query -> health(cores));
        routes.put("/ready", Handler.of(() -> verdict(vitals.obstacle())));
        routes.put("/metrics", scraper.handler(query -> {
            if (!query.user().permits().onCluster(Grant.Action.READ)) {
                return Response.error(
                        HttpResponseStatus.FORBIDDEN,
                        query.user()
                                .lacks(Grant.Action.READ, Grant.Kind.CLUSTER, "")
                                .message());
            }
            cluster.refresh();
            return new Response(
                    HttpResponseStatus.OK,
                    "text/plain; version=0.0.4; charset=utf-8",
                    meters.scrape().getBytes(StandardCharsets.UTF_8));
        }));
        server = new HttpServer(
                prefix + "http", address, new Porter(settings.httpHosts(), credentials.tls(), roll), routes);
    }

    @Override
    public void close() {
        server.close();
        console.close();
        scraper.close();
        lags.close();
        client.close();
    }

    private static CompletableFuture<Response> health(List<? extends Loop> cores) {
        return CompletableFuture.allOf(cores.stream()
                        .map(core -> CompletableFuture.runAsync(() -> {}, core))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(turned -> verdict(null))
                .completeOnTimeout(
                        verdict("A core has been stuck for " + STUCK_SECONDS + " s."), STUCK_SECONDS, TimeUnit.SECONDS);
    }

    private static Response verdict(@Nullable String obstacle) {
        return obstacle == null
                ? Response.text(HttpResponseStatus.OK, "ok")
                : Response.text(HttpResponseStatus.SERVICE_UNAVAILABLE, obstacle);
    }
}
