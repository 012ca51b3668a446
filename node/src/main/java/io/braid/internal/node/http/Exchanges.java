package io.braid.internal.node.http;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.access.User;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateEvent;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's requests. Each is taken up only when the answer to the one before has left. */
final class Exchanges extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);

    /** Should a record ever reach a page as markup, it can still run nothing and load nothing. */
    private static final String CONTENT_POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** Requests that a client has sent without waiting for answers. More end the connection. */
    private static final int MAX_AHEAD = 32;

    private final Map<String, Handler> routes;
    private final Porter porter;
    private final Runnable onRequest;

    /** Only their heads, which outlive their bodies. The first is being answered. */
    private final ArrayDeque<HttpRequest> requests = new ArrayDeque<>();

    Exchanges(Map<String, Handler> routes, Porter porter, Runnable onRequest) {
        this.onRequest = onRequest;
        this.routes = routes;
        this.porter = porter;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        onRequest.run();
        requests.add(request);
        if (requests.size() > MAX_AHEAD) {
            context.close();
        } else if (requests.size() == 1) {
            answerFirst(context);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("An HTTP connection has failed.", cause);
        context.close();
    }

    private void answerFirst(ChannelHandlerContext context) {
        HttpRequest request = requests.element();
        boolean keepAlive = request.decoderResult().isSuccess() && HttpUtil.isKeepAlive(request);
        CompletableFuture.completedFuture(request)
                .thenCompose(asked -> route(asked, context.pipeline().get(SslHandler.class) != null))
                .exceptionally(Exchanges::explain)
                // A loop that has stopped refuses this in silence, where a write would log a stack trace.
                .thenAcceptAsync(response -> send(context, response, keepAlive), context.executor());
    }

    private void send(ChannelHandlerContext context, Response response, boolean keepAlive) {
        context.writeAndFlush(encode(response, keepAlive)).addListener(sent -> {
            requests.remove();
            if (sent.isSuccess() && keepAlive && !requests.isEmpty()) {
                answerFirst(context);
            }
        });
    }

    private CompletableFuture<Response> route(HttpRequest request, boolean encrypted) {
        if (request.decoderResult().isFailure()) {
            throw new IllegalArgumentException("This port speaks HTTP, and the request is not that, or is too long.");
        }
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        return porter.admit(request, uri.path(), encrypted, user -> answer(request, uri, user));
    }

    private CompletableFuture<Response> answer(HttpRequest request, QueryStringDecoder uri, User user) {
        Handler handler = routes.get(uri.path());
        if (handler == null) {
            return Porter.refuse(HttpResponseStatus.NOT_FOUND, "There is nothing at this path. The console is at /.");
        }
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            return Porter.refuse(HttpResponseStatus.METHOD_NOT_ALLOWED, "Everything here is read-only. Use GET.");
        }
        return handler.handle(new Query(user, uri.parameters()));
    }

    private static Response explain(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? requireNonNull(thrown.getCause()) : thrown;
        if (cause instanceof IllegalArgumentException) {
            return Response.error(HttpResponseStatus.BAD_REQUEST, String.valueOf(cause.getMessage()));
        }
        LOG.error("An HTTP request has met a fault.", cause);
        return Response.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, "The node has met a fault. Its log has more.");
    }

    private static FullHttpResponse encode(Response response, boolean keepAlive) {
        FullHttpResponse http = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, response.status(), Unpooled.wrappedBuffer(response.body()));
        http.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, response.contentType())
                .set(HttpHeaderNames.CONTENT_LENGTH, response.body().length)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, CONTENT_POLICY)
                .set("x-content-type-options", "nosniff");
        if (response.status().equals(HttpResponseStatus.METHOD_NOT_ALLOWED)) {
            http.headers().set(HttpHeaderNames.ALLOW, "GET, HEAD");
        }
        if (response.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            http.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Braid\"");
        }
        HttpUtil.setKeepAlive(http, keepAlive);
        return http;
    }
}
