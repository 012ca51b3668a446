package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.client.BraidException;
import io.braid.client.StreamInfo;
import io.braid.client.StreamUsage;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.options.JsonOption;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.view.Json;
import io.braid.internal.node.view.StreamJson;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a page at a time, so its memory does not grow with the number of streams. */
@Command(name = "list", header = "List streams, in order of name, with what they hold.", sortOptions = false)
final class ListCommand extends AdminCommand {
    private static final int PAGE_STREAMS = 5000;

    /** Long enough for a failover. */
    private static final Duration USAGE_TIMEOUT = Duration.ofSeconds(8);

    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "List only the names that begin with this.")
    String prefix = "";

    @Option(
            names = "--pattern",
            paramLabel = "REGEX",
            converter = Converters.Regex.class,
            description = "List only the names that match this as a whole.")
    @Nullable
    Pattern pattern;

    @Option(names = "--after", paramLabel = "NAME", description = "Begin after this name.")
    String after = "";

    @Option(names = "--limit", paramLabel = "N", description = "Stop after N streams.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--names", description = "Print only the names, one per line.")
    boolean namesOnly;

    @Mixin
    JsonOption json = new JsonOption();

    private final Table table = StreamListing.table();
    private long listed;
    private boolean brokersAnswer = true;

    ListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        require(limit >= 0, "--limit must be 0 or more, but is " + limit + ".");
        require(!(namesOnly && json.isWanted()), "Give --names or --json, not both.");
    }

    @Override
    void run(Admin admin) {
        for (boolean more = true; more && listed < limit; ) {
            int asked = (int) (pattern == null ? Math.min(PAGE_STREAMS, limit - listed) : PAGE_STREAMS);
            List<StreamInfo> page = admin.listStreams(prefix, after, asked);
            List<StreamInfo> chosen = page.stream()
                    .filter(stream ->
                            pattern == null || pattern.matcher(stream.name()).matches())
                    .limit(limit - listed)
                    .toList();
            if (!chosen.isEmpty()) {
                print(admin, chosen);
            }
            listed += chosen.size();
            more = page.size() == asked;
            after = more ? page.get(asked - 1).name() : after;
        }
        if (json.isWanted()) {
            out.println(listed == 0 ? "[ ]" : " ]");
        } else if (listed == 0 && !namesOnly) {
            out.println(table.toString());
        }
    }

    private void print(Admin admin, List<StreamInfo> streams) {
        List<String> names = streams.stream().map(StreamInfo::name).toList();
        if (namesOnly) {
            out.println(String.join("\n", names));
            return;
        }
        Map<String, StreamUsage> usage = usage(admin, names);
        if (json.isWanted()) {
            String text = streams.stream()
                    .map(stream -> Json.format(StreamJson.of(stream, usage.get(stream.name()))))
                    .collect(Collectors.joining(", ", listed == 0 ? "[ " : ", ", ""));
            out.write(StandardCharsets.UTF_8.encode(text));
            out.flush();
        } else {
            streams.forEach(stream -> StreamListing.addRow(table, stream, usage.get(stream.name())));
            out.println(table.takeRows());
        }
    }

    /** After one failure it asks no more, since every page would wait as long. */
    private Map<String, StreamUsage> usage(Admin admin, List<String> names) {
        try {
            return brokersAnswer ? admin.withTimeout(USAGE_TIMEOUT).usage(names) : Map.of();
        } catch (BraidException e) {
            brokersAnswer = false;
            terminal.err()
                    .println("Stored bytes and last writes are left out from '" + names.get(0) + "' on. "
                            + e.getMessage());
            return Map.of();
        }
    }
}
