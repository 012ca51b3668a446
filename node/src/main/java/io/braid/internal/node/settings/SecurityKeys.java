package io.braid.internal.node.settings;

import java.nio.file.Path;
import java.util.List;

/** The settings that say who may come in. {@link Settings} lists them with the others. */
final class SecurityKeys {
    static final int LEAST_SECRET_LENGTH = 24;

    private static final String KEPT = "file:PATH, env:NAME";

    static final Setting<String> SECRET = new Setting<>(
            "auth.secret",
            "secret",
            "none",
            KEPT,
            "Where the cluster's secret is: " + LEAST_SECRET_LENGTH
                    + " to 256 random characters, the same on every node."
                    + " With it, nodes prove that they belong, and clients need a user.",
            Parsers::secretPlace);
    static final Setting<String> ADMIN_PASSWORD = new Setting<>(
            "auth.admin-password",
            "secret",
            "none",
            KEPT,
            "Where the password of the built-in user `admin` is, who has every permission. Give all nodes the same.",
            Parsers::secretPlace);
    static final Setting<Boolean> ALLOW_ANYONE = Setting.flag(
            "auth.allow-anyone",
            false,
            "Lets a node without `auth.secret` listen beyond loopback. Whoever reaches it can read and delete"
                    + " everything.");
    static final Setting<Path> CERTIFICATE = new Setting<>(
            "tls.certificate",
            "path",
            "none",
            "a PEM file",
            "This node's certificate chain, for every host that it advertises. It turns TLS on for all ports.",
            Parsers::file);
    static final Setting<Path> KEY =
            new Setting<>("tls.key", "path", "none", "a PEM file", "That certificate's private key.", Parsers::file);
    static final Setting<Path> AUTHORITY = new Setting<>(
            "tls.authority",
            "path",
            "those that the JVM trusts",
            "a PEM file",
            "The authorities that sign the other nodes' certificates, and the clients'.",
            Parsers::file);
    static final Setting<Boolean> CLIENT_CERTIFICATES = Setting.flag(
            "tls.client-certificates",
            false,
            "Whether callers must also show a certificate from `tls.authority`, on every port but that for HTTP.");
    static final Setting<List<String>> HTTP_HOSTS = new Setting<>(
            "http.hosts",
            "list",
            "none",
            "host names",
            "Names under which the console is reached, beside `localhost`, IP addresses and the node's own hosts.",
            Parsers::hosts);
    static final Setting<Integer> MAX_CONNECTIONS = Setting.number(
            "max-connections",
            "one for each 128KiB of memory",
            16,
            10_000_000,
            "Connections of native and Kafka clients together. One user may have half.");

    private SecurityKeys() {}
}
