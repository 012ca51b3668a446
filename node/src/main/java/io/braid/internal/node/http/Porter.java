package io.braid.internal.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.internal.node.access.Roll;
import io.braid.internal.protocol.access.LoginException;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.tls.Tls;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who an HTTP request is from, and whether it is let in. */
public final class Porter {
    /** Probes have no password, and may have neither TLS nor a name for the node. These tell nothing but a status. */
    public static final Set<String> OPEN_PATHS = Set.of("/health", "/ready");

    private static final Pattern HOST = Pattern.compile("(\\[[^]]*]|[^:]*)(?::\\d*)?");
    private static final String BASIC = "Basic ";

    private final Set<String> hosts;
    private final @Nullable Tls tls;
    private final @Nullable Roll roll;

    /** {@code roll} is null in a cluster without users. */
    public Porter(Set<String> hosts, @Nullable Tls tls, @Nullable Roll roll) {
        this.hosts = hosts;
        this.tls = tls;
        this.roll = roll;
    }

    @Nullable
    Tls tls() {
        return tls;
    }

    /** Gives {@code then} the user, on any thread, or answers with a refusal. */
    CompletableFuture<Response> admit(
            HttpRequest request, String path, boolean encrypted, Function<User, CompletableFuture<Response>> then) {
        if (OPEN_PATHS.contains(path)) {
            return then.apply(User.NOBODY);
        }
        if (tls != null && !encrypted) {
            return refuse(HttpResponseStatus.BAD_REQUEST, "This port needs TLS. Use https.");
        }
        if (!request.headers().getAll(HttpHeaderNames.HOST).stream().allMatch(this::isOwn)) {
            return refuse(
                    HttpResponseStatus.MISDIRECTED_REQUEST,
                    "The node is not known under that host name. Use its address, or add the name to http.hosts.");
        }
        if (roll == null) {
            return then.apply(User.ANYONE);
        }
        String[] credentials = credentialsOf(request);
        if (credentials.length < 2) {
            return refuse(HttpResponseStatus.UNAUTHORIZED, "The cluster needs a user and a password.");
        }
        Roll users = roll;
        try {
            return CompletableFuture.supplyAsync(() -> logIn(users, credentials, then), roll.hasher())
                    .thenCompose(Function.identity());
        } catch (RejectedExecutionException e) {
            return refuse(HttpResponseStatus.SERVICE_UNAVAILABLE, "Too many logins are waiting. Try again later.");
        }
    }

    private static CompletableFuture<Response> logIn(
            Roll roll, String[] credentials, Function<User, CompletableFuture<Response>> then) {
        try {
            return then.apply(roll.check(credentials[0], credentials[1]));
        } catch (LoginException e) {
            return refuse(
                    e.failure().retriable() ? HttpResponseStatus.SERVICE_UNAVAILABLE : HttpResponseStatus.UNAUTHORIZED,
                    e.failure().message());
        }
    }

    /** Another site can point a name of its own at this node, but not make a browser send an address for it. */
    private boolean isOwn(String header) {
        Matcher form = HOST.matcher(header.toLowerCase(Locale.ROOT));
        String host = form.matches() ? form.group(1) : "";
        return hosts.contains(host) || NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }

    private static String[] credentialsOf(HttpRequest request) {
        String header = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        try {
            return header.regionMatches(true, 0, BASIC, 0, BASIC.length())
                    ? new String(
                                    Base64.getDecoder()
                                            .decode(header.substring(BASIC.length())
                                                    .strip()),
                                    UTF_8)
                            .split(":", 2)
                    : new String[0];
        } catch (IllegalArgumentException notBase64) {
            return new String[0];
        }
    }

    static CompletableFuture<Response> refuse(HttpResponseStatus status, String sentence) {
        return CompletableFuture.completedFuture(Response.error(status, sentence));
    }
}
