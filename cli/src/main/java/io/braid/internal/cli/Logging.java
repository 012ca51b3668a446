package io.braid.internal.cli;

import java.util.Properties;
import java.util.logging.LogManager;

/** Sets up slf4j-simple, which {@link System.Logger} also reaches. A property that the user has set is left alone. */
final class Logging {
    private static final String PREFIX = "org.slf4j.simpleLogger.";
    static final String BRAID_LEVEL = PREFIX + "log.io.braid";

    private Logging() {}

    /** Must run before anything asks for a logger. Only a node logs: other commands answer in sentences. */
    static void configure(boolean node) {
        Properties properties = System.getProperties();
        properties.putIfAbsent(PREFIX + "defaultLogLevel", node ? "error" : "off");
        properties.putIfAbsent(BRAID_LEVEL, node ? "info" : "off");
        properties.putIfAbsent(PREFIX + "showDateTime", "true");
        properties.putIfAbsent(PREFIX + "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
        properties.putIfAbsent(PREFIX + "showShortLogName", "true");
        if (!properties.containsKey("java.util.logging.config.file")) {
            // gRPC, under Ratis, would write its connection troubles to stderr this way.
            LogManager.getLogManager().reset();
        }
    }
}
