package io.braid.internal.cli.admin;

import io.braid.client.UserInfo;
import io.braid.client.Users;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.Account;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** A user's byte rates: a picocli mixin that create and alter share. */
final class QuotaOptions {
    private static final String NONE = "none";
    private static final long MOST_BYTES_PER_SECOND = 1L << 40;

    @Option(
            names = "--write-quota",
            order = 2,
            paramLabel = "SIZE|none",
            converter = Parser.class,
            description = "What the user may write to each node in a second, such as 10MiB.")
    @Nullable
    Quota write;

    @Option(
            names = "--read-quota",
            order = 3,
            paramLabel = "SIZE|none",
            converter = Parser.class,
            description = "What the user may read from each node in a second.")
    @Nullable
    Quota read;

    record Quota(OptionalLong bytesPerSecond) {}

    static String format(OptionalLong quota) {
        return quota.isPresent() ? Units.formatBytes(quota.getAsLong()) + "/s" : NONE;
    }

    boolean areGiven() {
        return write != null || read != null;
    }

    /** Leaves a quota that is not given as it is, and returns a sentence with both. */
    String applyTo(Users users, String name) {
        if (write != null) {
            users.setWriteQuota(name, write.bytesPerSecond);
        }
        if (read != null) {
            users.setReadQuota(name, read.bytesPerSecond);
        }
        UserInfo user = users.describe(name);
        return "The write quota of " + name + " is " + format(user.writeQuota()) + ", and the read quota "
                + format(user.readQuota()) + ".";
    }

    static final class Parser implements ITypeConverter<Quota> {
        @Override
        public Quota convert(String text) {
            return new Quota(
                    text.equalsIgnoreCase(NONE)
                            ? OptionalLong.empty()
                            : OptionalLong.of(Converters.parse(text, Parser::rate)));
        }

        private static long rate(String text) {
            try {
                long bytes = Units.parseBytes(text.replaceFirst("(?i)/s$", ""));
                if (bytes < Account.LEAST_QUOTA || bytes > MOST_BYTES_PER_SECOND) {
                    throw new IllegalArgumentException("A quota must be from " + Units.formatBytes(Account.LEAST_QUOTA)
                            + " to " + Units.formatBytes(MOST_BYTES_PER_SECOND) + ", not " + bytes + " B.");
                }
                return bytes;
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(e.getMessage() + " For no limit, write " + NONE + ".", e);
            }
        }
    }
}
