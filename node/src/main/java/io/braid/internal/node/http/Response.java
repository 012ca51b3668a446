package io.braid.internal.node.http;

import io.braid.internal.node.view.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;

/** An answer to an HTTP request. */
public record Response(HttpResponseStatus status, String contentType, byte[] body) {
    public static Response text(HttpResponseStatus status, String line) {
        return new Response(status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    public static Response json(Json json) {
        return json(HttpResponseStatus.OK, json);
    }

    public static Response error(HttpResponseStatus status, String sentence) {
        return json(status, new Json().with("error", sentence));
    }

    private static Response json(HttpResponseStatus status, Json json) {
        return new Response(status, "application/json", (Json.format(json) + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
