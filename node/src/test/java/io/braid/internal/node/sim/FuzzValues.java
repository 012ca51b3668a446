package io.braid.internal.node.sim;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a field of a request usually holds, by its name. It learns ids from answers, so that later requests match. */
final class FuzzValues {
    private static final List<Long> SMALL = List.of(0L, 1L, 2L, 3L, 5L, 100L, 1000L);
    private static final List<String> NAMES = List.of("a", "b", "c", "");
    private static final List<String> ODD_TEXTS = List.of(
            "",
            ".",
            "\0(",
            "a.*",
            "\uD800",
            "-1",
            "9".repeat(19),
            "a,,",
            ConsumerGroupRequest.HOME_STREAM,
            "x".repeat(249),
            "é".repeat(255),
            "x".repeat(Short.MAX_VALUE));
    private static final Set<String> LEARNED = Set.of(
            "memberid",
            "epoch",
            "memberepoch",
            "generationid",
            "producerid",
            "producerepoch",
            "serial",
            "sessionid",
            "version");

    /** Thousands of lanes are within the limits, and would take most of the time. */
    private static final Set<String> LANE_COUNTS = Set.of("streamlet", "activegroup", "lane", "numpartition", "count");

    private static final int MOST_LANES = 40;

    private final Map<String, List<Long>> numbers = new HashMap<>();
    private final Map<String, List<String>> texts = new HashMap<>();

    FuzzValues() {
        set("maxbyte partitionmaxbyte maxrecordbyte", 1 << 20, 1, 200);
        set("timeoutmilli sessionmilli timeoutm sessiontimeoutm rebalancetimeoutm transactiontimeoutm", 6000, 500, 0);
        set("streamlet activegroup lane numpartition replicationfactor epoch number producerid limit", 1, 2, 3);
        set("ack replicaid currentleaderepoch sessionepoch generationid", -1, 0, 1, 2);
        set("endoffset", 5, 3, 100, 0);
        set("count", 3, 2, 5);
        set("resourcetype", 2, 4);
        set("timestamp", 1000, -1, -2, -3, -4, 0);
        set("partition partitionindex partitionindexe index offset fetchoffset", 0, 1, 2);
        texts.put("memberid", List.of("", "m", "n"));
        texts.put("groupinstanceid", List.of("i", "j"));
        texts.put("protocoltype", List.of("consumer", "other"));
        texts.put("serverassignor", List.of("uniform", "range"));
        List<String> patterns = List.of("a.*", "(?i)[A-C]", "(?i)\\x{1c80}", "(a{9}){9}|b");
        texts.put("subscribedtopicregex", patterns);
        texts.put("transactionalidpattern", patterns);
        texts.put("after", List.of("", "a"));
        texts.put("statesfilter", List.of("Stable", "Empty"));
        texts.put("statefilter", List.of("Ongoing", "Empty"));
        texts.put("typesfilter", List.of("classic", "consumer"));
        texts.put("value", List.of("1000", "-1", "1", "compact", "delete", "compact,delete", "LogAppendTime", "true"));
        texts.put(
                "configname",
                List.of(
                        "retention.ms",
                        "retention.bytes",
                        "cleanup.policy",
                        "max.message.bytes",
                        "message.timestamp.type",
                        "min.insync.replicas",
                        "segment.bytes",
                        "compression.type",
                        "flush.messages"));
    }

    /** {@code names} has spaces between them. */
    void set(String names, long... usual) {
        for (String name : names.split(" ")) {
            numbers.put(name, LongStream.of(usual).boxed().toList());
        }
    }

    long usual(String field) {
        return numbers.getOrDefault(key(field), SMALL).get(0);
    }

    long number(String field, Choices choices) {
        String key = key(field);
        long number = choices.number(numbers.getOrDefault(key, SMALL));
        boolean costly = LANE_COUNTS.contains(key) && (int) number > 0 && (int) number <= Limits.MAX_LANES_PER_STREAM;
        return costly ? Math.min((int) number, MOST_LANES) : number;
    }

    String text(String field, Choices choices) {
        int choice = choices.below(256);
        if (choice < 208) {
            List<String> usual = texts.getOrDefault(key(field), NAMES);
            return usual.get(choice % usual.size());
        }
        return choice < 244
                ? ODD_TEXTS.get(choice % ODD_TEXTS.size())
                : new String(choices.bytes(choice - 243), StandardCharsets.UTF_8);
    }

    /** How many items a list has. */
    static int size(Choices choices) {
        return choices.of(List.of(1, 1, 1, 1, 0, 0, 2, 3));
    }

    void learn(String field, Object value) {
        String key = key(field);
        if (LEARNED.contains(key) && value instanceof Number number && number.longValue() >= 0) {
            numbers.put(key, inFront(number.longValue(), numbers.getOrDefault(key, SMALL)));
        } else if (LEARNED.contains(key) && value instanceof String text && !text.isEmpty()) {
            texts.put(key, inFront(text, texts.getOrDefault(key, NAMES)));
        }
    }

    private static <T> List<T> inFront(T value, List<T> others) {
        return Stream.concat(Stream.of(value), others.stream())
                .distinct()
                .limit(8)
                .toList();
    }

    /** The same for both protocols, and for one and many. */
    private static String key(String field) {
        String key = field.replace("_", "").toLowerCase(Locale.ROOT);
        return switch (key) {
            case "generation_id_or_member_epoch", "generationidormemberepoch" -> "generationid";
            case "released", "finished", "readinglaneids", "afterlaneid", "claimslaneids" -> "laneid";
            case "deletedstreamids" -> "streamid";
            case "configurationkeys" -> "configname";
            default -> key.endsWith("s") ? key.substring(0, key.length() - 1) : key;
        };
    }
}
