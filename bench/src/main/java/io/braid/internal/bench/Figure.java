package io.braid.internal.bench;

import io.braid.internal.bench.chart.LineChart;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A sweep after a figure of the KerA paper. Its lines differ in one setting, and each runs over the values of another.
 */
record Figure(String name, String title, String axis, List<Integer> values, List<Line> lines) {
    record Line(String name, IntFunction<Point> point) {}

    private static final List<Integer> STREAMS = List.of(32, 128, 512);
    private static final List<Integer> MORE_STREAMS = List.of(128, 256, 512);
    private static final List<Integer> LOGS = List.of(1, 2, 4, 8, 16, 32);
    private static final List<Integer> CHUNKS = List.of(4, 16, 64);
    private static final List<Integer> COPIES = List.of(1, 2, 3);
    private static final String LOGS_AXIS = "virtual logs per broker";
    private static final String CHUNK_AXIS = "chunk size in KiB";

    static final List<Figure> ALL = List.of(
            new Figure(
                    "8",
                    "Streams: 4 producers, 1 KiB chunks, 4 logs",
                    "streams",
                    STREAMS,
                    beside(
                            4,
                            logs -> lines(
                                    COPIES,
                                    "R = %d",
                                    copies -> streams -> new Point(logs, streams, 1, 1, copies, 4, 0, 1)))),
            new Figure(
                    "9",
                    "Producers: 128 streams, 16 KiB chunks, a log per stream",
                    "producers",
                    List.of(4, 8, 16),
                    beside(
                            32,
                            logs -> lines(
                                    COPIES,
                                    "R = %d",
                                    copies -> producers -> new Point(logs, 128, 1, 1, copies, producers, 0, 16)))),
            new Figure(
                    "10",
                    "Small chunks with consumers: 4 + 4 clients, R = 3",
                    "streams",
                    STREAMS,
                    List.of(
                            new Line("braid, 4 logs", streams -> small(4, streams, 3, 4)),
                            new Line("braid, 32 logs", streams -> small(32, streams, 3, 4)),
                            new Line("kafka", streams -> small(Point.KAFKA, streams, 3, 4)))),
            new Figure(
                    "11",
                    "One stream of 32 streamlets, R = 3",
                    CHUNK_AXIS,
                    CHUNKS,
                    beside(
                            32,
                            logs -> lines(
                                    List.of(4, 16),
                                    "%1$d + %1$d clients",
                                    clients -> chunk -> large(logs, 4, clients, chunk)))),
            new Figure(
                    "12",
                    "One log per broker: 8 + 8 clients, 1 KiB chunks",
                    "streams",
                    MORE_STREAMS,
                    lines(COPIES, "R = %d", copies -> streams -> small(1, streams, copies, 8))),
            new Figure(
                    "13-16",
                    "Virtual logs: 8 + 8 clients, 1 KiB chunks, R = 3",
                    LOGS_AXIS,
                    LOGS,
                    lines(MORE_STREAMS, "%d streams", streams -> logs -> small(logs, streams, 3, 8))),
            new Figure(
                    "17-20",
                    "A log per lane: 32 streamlets, Q = 4, R = 3",
                    CHUNK_AXIS,
                    CHUNKS,
                    lines(
                            List.of(4, 8, 16, 32),
                            "%1$d + %1$d clients",
                            clients -> chunk -> large(32, 4, clients, chunk))),
            new Figure(
                    "21",
                    "Virtual logs: 32 streamlets, Q = 4, 8 + 8 clients, R = 3",
                    LOGS_AXIS,
                    LOGS,
                    lines(List.of(32, 64), "%d KiB chunks", chunk -> logs -> large(logs, 4, 8, chunk))),
            new Figure(
                    "q",
                    "Lanes per streamlet: 32 streamlets, 8 + 8 clients, 64 KiB chunks",
                    "Q",
                    List.of(1, 2, 4),
                    lines(List.of(1, 32), "logs: %d", logs -> lanes -> large(logs, lanes, 8, 64))));

    static Figure named(String name) {
        return ALL.stream()
                .filter(figure -> figure.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no figure '%s'. Choose from %s."
                        .formatted(name, ALL.stream().map(Figure::name).collect(Collectors.joining(", ")))));
    }

    Stream<Point> points() {
        return lines.stream().flatMap(line -> values.stream().map(line.point::apply));
    }

    /** Draws the points that have been measured. */
    String toSvg(Function<Point, Optional<Run>> measured) {
        LineChart chart = new LineChart(title, "Acknowledged records per second, one run per point", axis);
        for (Line line : lines) {
            values.forEach(value -> measured.apply(line.point.apply(value))
                    .ifPresent(run -> chart.add(line.name, value, run.ackedPerS())));
        }
        return chart.toSvg();
    }

    private static Point small(int logs, int streams, int copies, int clients) {
        return new Point(logs, streams, 1, 1, copies, clients, clients, 1);
    }

    private static Point large(int logs, int activeGroups, int clients, int chunkKib) {
        return new Point(logs, 1, 32, activeGroups, 3, clients, clients, chunkKib);
    }

    private static List<Line> lines(List<Integer> settings, String label, IntFunction<IntFunction<Point>> point) {
        return settings.stream()
                .map(setting -> new Line(label.formatted(setting), point.apply(setting)))
                .toList();
    }

    /** The same lines for Braid with so many logs, and for Kafka. */
    private static List<Line> beside(int logs, IntFunction<List<Line>> lines) {
        return Stream.concat(
                        lines.apply(logs).stream().map(line -> new Line("braid, " + line.name, line.point)),
                        lines.apply(Point.KAFKA).stream().map(line -> new Line("kafka, " + line.name, line.point)))
                .toList();
    }
}
